import { Checkbox } from "@mantine/core";
import { IconAlertTriangle, IconFlask, IconMessage, IconTag } from "@tabler/icons-react";
import { createContext, use } from "react";
import { useTranslation } from "react-i18next";
import type { Analysis } from "@/features/analysis/queries";
import { Clipped, Parts } from "@/features/table/Clipped";
import { useFormat } from "@/lib/session";
import { ClassTag } from "@/ui/ClassTag";
import { Disagreement } from "../drawer/Disagreement";
import { useMark } from "../judgements";
import { useCanJudge } from "../judging/useCanJudge";
import type { Variant } from "../queries";
import { isDoubt } from "../terms";
import { ClinVarTag, Dimmed, Frequency, Stars, useConsequenceText, useGenotypeText } from "../values";

interface Props {
  variant: Variant;
}

export const TableAnalysis = createContext<Analysis | undefined>(undefined);

export function MarkCell({ variant }: Props) {
  const analysis = use(TableAnalysis);
  return analysis && <Mark analysis={analysis} variant={variant} />;
}

function Mark({ analysis, variant }: Props & { analysis: Analysis }) {
  const { t } = useTranslation();
  const { marked, save } = useMark(analysis, variant);
  return (
    <Checkbox
      size="xs"
      tabIndex={-1}
      aria-label={t("variant.markNamed", { name: variant.variant_id })}
      disabled={!useCanJudge(analysis)}
      checked={marked}
      onClick={(event) => event.stopPropagation()}
      onChange={(event) => save({ report_checkbox: event.currentTarget.checked })}
    />
  );
}

export function GeneCell({ variant: { gene_symbol, genes, flags, latest_note, label, evaluation } }: Props) {
  const { t } = useTranslation();
  const others = genes?.filter((gene) => gene !== gene_symbol) ?? [];
  const doubts = flags?.filter(isDoubt).map((flag) => t(`flag.${flag}`)) ?? [];
  return (
    <Parts>
      <Clipped text={gene_symbol} look="strong" />
      {others.length > 0 && (
        <Dimmed title={t("variant.alsoIn", { genes: others.join(", ") })}>{`+${others.length}`}</Dimmed>
      )}
      {doubts.length > 0 && <IconAlertTriangle size={14} color="var(--warning)" role="img" title={doubts.join("\n")} />}
      {latest_note && <IconMessage size={14} color="var(--accent)" role="img" title={latest_note} />}
      {label && <IconTag size={14} color="var(--warning)" role="img" title={t(`label.name.${label}`)} />}
      {evaluation && (
        <IconFlask size={14} color="var(--muted)" role="img" title={t(`evaluation.result.${evaluation}`)} />
      )}
    </Parts>
  );
}

export function ConsequenceCell({ variant }: Props) {
  return <Clipped text={useConsequenceText()(variant.seq_ontology)} />;
}

/** A variant with no name shows its position, so that rows can be told apart. */
export function CodingNameCell({ variant: { hgvsc, variant_id } }: Props) {
  return <Clipped text={hgvsc ?? variant_id} look={hgvsc ? undefined : "dimmed"} />;
}

export function GenotypeCell({ variant }: Props) {
  return <Clipped text={useGenotypeText(variant)} />;
}

export function ShareCell({ value }: { value: number | null | undefined }) {
  const { t } = useTranslation();
  if (typeof value === "number") return <Frequency value={value} />;
  return <Dimmed title={t("table.nobodyElse")}>{t("common.unknown")}</Dimmed>;
}

export function VerdictCell({ variant }: Props) {
  return (
    <Parts>
      <ClassTag value={variant.my_verdict} />
      <Disagreement variant={variant} />
    </Parts>
  );
}

export function ComputedCell({ variant }: Props) {
  const format = useFormat();
  return (
    <Parts title={variant.acmg_codes?.join(", ")}>
      <ClassTag value={variant.acmg} />
      {typeof variant.acmg_points === "number" && <Dimmed>{format.number(variant.acmg_points)}</Dimmed>}
    </Parts>
  );
}

export function ClinVarCell({ variant: { clinvar, clinvar_stars } }: Props) {
  const { t } = useTranslation();
  const [first, ...others] = clinvar ?? [];
  if (!first) return null;
  return (
    <Parts title={clinvar?.map((term) => t(`clinvar.${term}`)).join(" / ")}>
      <ClinVarTag term={first} />
      {others.length > 0 && <Dimmed>{`+${others.length}`}</Dimmed>}
      <Stars count={clinvar_stars ?? 0} compact />
    </Parts>
  );
}
