import { useTranslation } from "react-i18next";
import type { Schemas } from "@/lib/api/client";
import { Tag, type Tone } from "./Tag";

export type Pathogenicity = NonNullable<Schemas["SmallVariant"]["my_verdict"]>;

/** A class has the same colour everywhere, and always its letters too. */
export const CLASS_TONES: Record<Pathogenicity, Tone> = {
  P: "danger",
  LP: "orange",
  "VUS++": "warning",
  "VUS+": "warning",
  VUS: "warning",
  LB: "teal",
  B: "success",
  N: "neutral",
};

export const CLASSES = Object.keys(CLASS_TONES) as Pathogenicity[];

export function ClassTag({ value, long }: { value: string | null | undefined; long?: boolean }) {
  const { t } = useTranslation();
  const known = CLASSES.find((name) => name === value);
  if (!known) return long ? <Tag>{t("class.none")}</Tag> : null;
  return (
    <Tag tone={CLASS_TONES[known]} title={t(`class.${known}`)}>
      {long ? t(`class.${known}`) : known}
    </Tag>
  );
}
