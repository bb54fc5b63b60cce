import { useTranslation } from "react-i18next";
import { useFormat } from "@/lib/session";
import type { Criterion } from "./queries";

/** The values that are names of ours, and the section that words each. */
const WORDED: Record<string, string> = {
  term: "clinvar",
  mode: "acmgMode",
  site: "acmgSite",
  group: "acmgGroup",
};

/** Words a criterion's reasons. One that is newer than the panel shows its name. */
export function useReasonText() {
  const { t, i18n } = useTranslation();
  const format = useFormat();
  const score = new Intl.NumberFormat(i18n.language, { maximumFractionDigits: 3 }).format;
  function text(name: string, value: unknown, values: Criterion["values"]) {
    if (typeof value !== "number")
      return WORDED[name] ? t(`${WORDED[name]}.${value}`, { defaultValue: String(value) }) : value;
    if (name === "frequency" || name === "share" || (name === "limit" && "frequency" in values))
      return format.exactPercent(Number(value.toPrecision(3)));
    if (name === "clinvar_id" || name === "residue") return String(value);
    return name === "before" || name === "after" ? format.number(value) : score(value);
  }
  return ({ reasons, values }: Criterion) => {
    const replace = Object.fromEntries(
      Object.entries(values).map(([name, value]) => [name, text(name, value, values)]),
    );
    replace.clinvar_id ||= "–";
    return reasons.map((reason) => t(`acmgReason.${reason}`, { defaultValue: reason, replace })).join(" ");
  };
}

/** Writes points with their sign. */
export function usePointsText() {
  return new Intl.NumberFormat(useTranslation().i18n.language, { signDisplay: "exceptZero" }).format;
}
