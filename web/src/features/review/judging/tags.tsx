import { useTranslation } from "react-i18next";
import type { Schemas } from "@/lib/api/client";
import { useDays } from "@/lib/days";
import { useByline } from "@/lib/session";
import { Tag, type Tone } from "@/ui/Tag";
import type { Variant } from "../queries";

const RESULT_TONES: Record<NonNullable<Variant["evaluation"]>, Tone> = {
  confirmed: "success",
  conflicting: "danger",
  not_confirmed: "danger",
  inconclusive: "warning",
  requested: "accent",
};

export function EvaluationTag({ value }: { value: Variant["evaluation"] }) {
  const { t } = useTranslation();
  return value && <Tag tone={RESULT_TONES[value]}>{t(`evaluation.result.${value}`)}</Tag>;
}

export function LabelTag({ value }: { value: Variant["label"] }) {
  const { t } = useTranslation();
  return value && <Tag tone={value === "artefact" ? "warning" : "accent"}>{t(`label.name.${value}`)}</Tag>;
}

export function DismissalTag({ value }: { value: Variant["dismissal"] }) {
  const { t } = useTranslation();
  const reason = value && t(`dismissal.reason.${value}`);
  return reason && <Tag title={t("dismissal.because", { reason })}>{reason}</Tag>;
}

export type Made = Pick<Schemas["ReviewLabel"], "created_by" | "creation_timestamp"> &
  Partial<Pick<Schemas["ReviewLabel"], "case_id" | "imported_by">> & { lifted?: boolean };

/** Words who judged and when, and in which case or by which import. */
export function useProvenance() {
  const { t } = useTranslation();
  const byline = useByline();
  const days = useDays();
  const origin = ({ created_by: author, creation_timestamp: moment, case_id, imported_by: user }: Made) => {
    if (user) return t("judging.imported", { author, day: days.text(moment), user });
    return case_id ? t("judging.madeIn", { byline: byline(author, moment), case: case_id }) : byline(author, moment);
  };
  return (made: Made) => (made.lifted ? t("judging.lifted", { made: origin(made) }) : origin(made));
}
