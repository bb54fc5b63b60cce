import { Group, Text } from "@mantine/core";
import { IconStar, IconStarFilled } from "@tabler/icons-react";
import { useTranslation } from "react-i18next";
import { useFormat } from "@/lib/session";
import { CLASS_TONES } from "@/ui/ClassTag";
import { Tag, type Tone } from "@/ui/Tag";
import type { Variant } from "./queries";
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

/** The zygosity or, where it cannot be told, the genotype as the caller wrote it. */
export function useGenotypeText({ genotype_type, genotype }: Variant) {
  const { t } = useTranslation();
  return genotype_type ? t(`genotype.${genotype_type}`) : genotype;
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

/** ClinVar's review status: four stars of which some are filled or, where room is short, their number. */
export function Stars({ count, compact }: { count: number; compact?: boolean }) {
  const { t } = useTranslation();
  const label = t("variant.stars", { stars: count });
  return (
    <Group
      component="span"
      role="img"
      aria-label={label}
      title={label}
      gap={1}
      wrap="nowrap"
      flex="none"
      c="dimmed"
      fz="xs"
    >
      {compact && count}
      {(compact ? [1] : [1, 2, 3, 4]).map((star) =>
        star <= count ? <IconStarFilled key={star} size={11} /> : <IconStar key={star} size={11} opacity={0.5} />,
      )}
    </Group>
  );
}
