import { IconAlertTriangle } from "@tabler/icons-react";
import { useMemo } from "react";
import { useTranslation } from "react-i18next";
import { isNumeric } from "@/features/filter/conditions";
import type { FieldInfo } from "@/features/filter/queries";
import { fieldHint, fieldTitle, valueText } from "@/features/filter/words";
import { AmpTag, LevelTag } from "@/features/oncology/tags";
import { DismissalTag, EvaluationTag, LabelTag } from "@/features/review/judging/tags";
import { GeneCell, MarkCell, VerdictCell } from "@/features/review/table/cells";
import { plainText } from "@/features/review/table/plain";
import { Dimmed } from "@/features/review/values";
import { Clipped, Parts } from "@/features/table/Clipped";
import { fitted } from "@/features/table/fit";
import type { GridColumn } from "@/features/table/Grid";
import { type Layout, useLayout } from "@/features/table/layout";
import { useFormat } from "@/lib/session";
import { ClassTag } from "@/ui/ClassTag";
import { FrameTag, StandingTag } from "./Fusion";
import { type Event, type Form, isFusion } from "./queries";
import { RepeatBar } from "./RepeatPlot";
import { Among, Length, RepeatTag, Score, TypeTag } from "./values";

function Genes({ event }: { event: Event }) {
  const { t } = useTranslation();
  const flags = [
    ...(event.filter_status === "FAIL" ? [t("flag.caller_filter")] : []),
    ...(event.event_flags ?? [])
      .filter((flag) => flag !== "small_variant")
      .map((flag) => valueText("event_flags", flag)),
  ];
  const pair = isFusion(event.form) && {
    gene_symbol: `${event.five_prime_gene}::${event.three_prime_gene}`,
    genes: [],
  };
  return (
    <Parts>
      <GeneCell variant={{ ...event, ...pair }} />
      {flags.length > 0 && <IconAlertTriangle size={14} color="var(--warning)" role="img" title={flags.join("\n")} />}
    </Parts>
  );
}

function KnownFrequency({ value }: { value: number | undefined }) {
  const { t } = useTranslation();
  const format = useFormat();
  return value === undefined ? (
    <Dimmed title={t("events.noMatch")}>{t("common.unknown")}</Dimmed>
  ) : (
    format.frequency(value)
  );
}

const LOOKS: Partial<Record<string, Partial<GridColumn<Event>>>> = {
  amp_tier: { width: 88, descending: true, cell: (e) => <AmpTag value={e.amp_tier} /> },
  therapy_level: { width: 66, descending: true, cell: (e) => <LevelTag value={e.therapy_level} /> },
  drugs: { width: 190, cell: (e) => <Clipped text={e.drugs?.replaceAll(",", ", ")} /> },
  report_type: { width: 66, descending: true, cell: (e) => <MarkCell variant={e} /> },
  gene_symbol: { width: 140, cell: (e) => <Genes event={e} /> },
  rank: { width: 66, descending: false },
  cnv_type: { width: 106, cell: (e) => <TypeTag type={e.cnv_type} /> },
  sv_type: { width: 106, cell: (e) => <TypeTag type={e.sv_type} /> },
  acmg: {
    width: 104,
    descending: true,
    cell: (e) => (
      <Parts title={e.codes?.join(", ")}>
        <ClassTag value={e.acmg} />
        {e.score !== undefined && <Score points={e.score * 100} dimmed />}
      </Parts>
    ),
  },
  my_verdict: { width: 76, descending: true, cell: (e) => <VerdictCell variant={e} /> },
  variant_id: { width: 236 },
  length: { width: 100, cell: (e) => <Length bases={e.length} /> },
  cytoband: { width: 130 },
  iscn: { width: 320 },
  effect: { width: 150, descending: true },
  exons: { width: 80, unsorted: true },
  start_genes: { width: 130 },
  end_genes: { width: 130 },
  hi_score: { width: 56, descending: true, cell: (e) => <Clipped text={e.hi_score} /> },
  ts_score: { width: 56, descending: true, cell: (e) => <Clipped text={e.ts_score} /> },
  copy_number: { width: 74 },
  qa: { width: 62 },
  qs: { width: 62 },
  alt_pairs: { width: 68 },
  alt_reads: { width: 72 },
  genotype: { width: 136 },
  filter_status: { width: 74, descending: true },
  callers: { width: 130 },
  inheritance: { width: 104 },
  related_diseases: { width: 260 },
  public_freq: { width: 94, descending: false, cell: (e) => <KnownFrequency value={e.public_freq} /> },
  run_count: { width: 74, descending: false, cell: (e) => <Among count={e.run_count} of={e.run_tested} /> },
  site_count: { width: 74, descending: false, cell: (e) => <Among count={e.site_count} of={e.site_tested} /> },
  repeat_status: { width: 140, descending: true, cell: (e) => <RepeatTag status={e.repeat_status} /> },
  repeat_sizes: { width: 90, unsorted: true },
  repeat_count: { width: 260, right: undefined, cell: (e) => <RepeatBar event={e} /> },
  known_pair: { width: 120, cell: (e) => <StandingTag event={e} /> },
  fusion_frame: { width: 126, cell: (e) => <FrameTag event={e} /> },
  five_prime_exon: { width: 78 },
  three_prime_exon: { width: 78 },
  caller_confidence: { width: 104 },
  motif: { width: 110 },
  depth: { width: 70 },
  dismissal: { width: 170, descending: true, cell: (e) => <DismissalTag value={e.dismissal} /> },
  evaluation: { width: 130, descending: true, cell: (e) => <EvaluationTag value={e.evaluation} /> },
  label: { width: 100, descending: true, cell: (e) => <LabelTag value={e.label} /> },
};

const layoutOf = (names: string): Layout => `report_type gene_symbol ${names}`.split(/\s+/).map((field) => ({ field }));

const USUAL: Record<Form, Layout> = {
  cnv: layoutOf(`rank cnv_type acmg my_verdict length cytoband effect exons copy_number hi_score ts_score run_count site_count
    public_freq qa qs filter_status callers variant_id`),
  sv: layoutOf(`rank sv_type acmg my_verdict length effect start_genes end_genes alt_pairs alt_reads public_freq site_count
    filter_status callers variant_id`),
  dna_fusion:
    layoutOf(`rank known_pair fusion_frame my_verdict five_prime_exon three_prime_exon alt_reads alt_pairs filter_status
    callers five_prime_breakpoint three_prime_breakpoint`),
  fusion:
    layoutOf(`rank known_pair fusion_frame my_verdict five_prime_exon three_prime_exon alt_reads alt_pairs caller_confidence
    callers five_prime_breakpoint three_prime_breakpoint`),
  repeat: layoutOf(
    "repeat_status my_verdict repeat_sizes repeat_count motif locus related_diseases inheritance filter_status",
  ),
  targeted: layoutOf(
    "targeted_type variant_id copy_number genotype acmg my_verdict locus related_diseases filter_status callers",
  ),
};

const withTherapies = (form: Form) =>
  USUAL[form].toSpliced(3, 0, ...["amp_tier", "therapy_level", "drugs", "resistance"].map((field) => ({ field })));

const OF_TUMOUR: Partial<Record<Form, Layout>> = {
  cnv: layoutOf(
    "rank cnv_type copy_number amp_tier therapy_level drugs resistance my_verdict length cytoband effect exons site_count filter_status callers variant_id",
  ),
  dna_fusion: withTherapies("dna_fusion"),
  fusion: withTherapies("fusion"),
};

const WIDTHS = { text: 130, integer: 110, number: 110, boolean: 110, list: 180, records: 320 };

/** Every field of a table as a column, and the user's choice of them. */
export function useEventColumns(form: Form, fields: FieldInfo[], tumour: boolean) {
  const { i18n } = useTranslation();
  const format = useFormat();
  const [layout, save] = useLayout(
    `events_${tumour ? "somatic_" : ""}${form}`,
    (tumour && OF_TUMOUR[form]) || USUAL[form],
  );
  const offers = useMemo(
    () =>
      fields
        .map((field): GridColumn<Event> & { hint: string } => ({
          id: field.name,
          title: form === "targeted" && field.name === "variant_id" ? i18n.t("events.result") : fieldTitle(field.name),
          hint: fieldHint(field),
          width: WIDTHS[field.kind],
          right: isNumeric(field) || undefined,
          descending: isNumeric(field),
          cell: (event) => <Clipped text={plainText(field, event[field.name as keyof Event], format)} />,
          ...LOOKS[field.name],
          ...(isFusion(form) && field.name === "gene_symbol" && { title: i18n.t("fusion.title"), width: 190 }),
        }))
        .map(fitted)
        .sort((a, b) => a.title.localeCompare(b.title, i18n.language)),
    [form, fields, format, i18n, i18n.language],
  );
  const columns = useMemo(
    () =>
      layout.flatMap(({ field, width }) => {
        const column = offers.find(({ id }) => id === field);
        return column ? { ...column, width: width || column.width } : [];
      }),
    [layout, offers],
  );
  return { offers, columns, layout, save, detailed: false };
}

export type EventColumns = ReturnType<typeof useEventColumns>;
