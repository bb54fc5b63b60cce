import { useTranslation } from "react-i18next";
import type { Schemas } from "@/lib/api/client";
import { CLASS_TONES } from "@/ui/ClassTag";
import { Tag } from "@/ui/Tag";

type Variant = Schemas["SmallVariant"];
export type Oncogenicity = NonNullable<Variant["oncogenicity"]>;
export type Level = NonNullable<Variant["therapy_level"]>;
export type AmpTier = NonNullable<Variant["amp_tier"]>;

const LETTERS = { oncogenic: "P", likely_oncogenic: "LP", uncertain: "VUS", likely_benign: "LB", benign: "B" } as const;

export const ONCOGENICITIES = Object.keys(LETTERS) as Oncogenicity[];
export const LEVELS: Level[] = ["1", "2A", "2B", "3A", "3B", "4", "R1", "R2"];
export const AMP_TIERS: AmpTier[] = ["IA", "IB", "IIC", "IID", "III", "IV"];

/** In a tumour, the computed class is the oncogenicity. */
export const computedClass = ({ oncogenicity, acmg }: Variant) => (oncogenicity ? LETTERS[oncogenicity] : acmg);

export const oncogenicityOf = (letters?: string) => ONCOGENICITIES.find((name) => LETTERS[name] === letters);

export function OncogenicityTag({ value }: { value: Variant["oncogenicity"] }) {
  const { t } = useTranslation();
  return value && <Tag tone={CLASS_TONES[LETTERS[value]]}>{t(`oncogenicity.${value}`)}</Tag>;
}

export function LevelTag({ value, muted }: { value: Variant["therapy_level"]; muted?: boolean }) {
  const { t } = useTranslation();
  if (!value) return null;
  const tone = value.startsWith("R") ? "danger" : value === "1" || value === "2A" ? "success" : "teal";
  return (
    <Tag tone={muted || value === "4" ? "neutral" : tone} title={t(`therapyLevel.${value}`)}>
      {value}
    </Tag>
  );
}

export function AmpTag({ value, long }: { value: Variant["amp_tier"]; long?: boolean }) {
  const { t } = useTranslation();
  if (!value) return null;
  return (
    <Tag tone={value === "III" || value === "IV" ? "neutral" : "accent"} title={t(`ampTier.${value}`)}>
      {long ? t("oncology.tier", { tier: value }) : value}
    </Tag>
  );
}
