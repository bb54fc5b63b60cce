import { Text } from "@mantine/core";
import { IconStar, IconStarFilled } from "@tabler/icons-react";
import { useTranslation } from "react-i18next";
import { useFormat } from "@/lib/session";
import { CLASS_TONES } from "@/ui/ClassTag";
import { Tag, type Tone } from "@/ui/Tag";
import { type ClinVarTerm, CONSEQUENCES } from "./terms";

export function Dimmed({ children, title }: { children: string; title?: string }) {
  return (
    <Text span inherit c="dimmed" title={title}>
      {children}
    </Text>
  );
}

/** Zero and unknown are different things, and look it. */
export function Frequency({ value }: { value: number | null | undefined }) {
  const { t } = useTranslation();
  const format = useFormat();
  if (value === null || value === undefined)
    return <Dimmed title={t("variant.unknownFrequency")}>{t("common.unknown")}</Dimmed>;
  return value === 0 ? t("variant.absent") : format.frequency(value);
}

export function useConsequenceText() {
  const { t } = useTranslation();
  return (terms: string[] | null | undefined) =>
    CONSEQUENCES.filter((term) => terms?.includes(term))
      .map((term) => t(`consequence.${term}`))
      .join(", ");
}

const CLINVAR_TONES: Partial<Record<ClinVarTerm, Tone>> = {
  pathogenic: CLASS_TONES.P,
  likely_pathogenic: CLASS_TONES.LP,
  conflicting: CLASS_TONES.VUS,
  uncertain_significance: CLASS_TONES.VUS,
  likely_benign: CLASS_TONES.LB,
  benign: CLASS_TONES.B,
};

export function ClinVarTag({ term }: { term: ClinVarTerm }) {
  const { t } = useTranslation();
  return <Tag tone={CLINVAR_TONES[term]}>{t(`clinvar.${term}`)}</Tag>;
}

export function Stars({ count }: { count: number }) {
  const { t } = useTranslation();
  const label = t("variant.stars", { stars: count });
  return (
    <span role="img" aria-label={label} title={label} style={{ display: "inline-flex", flex: "none" }}>
      {[1, 2, 3, 4].map((star) =>
        star <= count ? (
          <IconStarFilled key={star} size={11} color="var(--muted)" />
        ) : (
          <IconStar key={star} size={11} color="var(--field-border)" />
        ),
      )}
    </span>
  );
}
