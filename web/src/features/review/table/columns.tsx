import { useMemo } from "react";
import { useTranslation } from "react-i18next";
import { GenotypesCell, SegregationCell } from "@/features/family/cells";
import { isNumeric } from "@/features/filter/conditions";
import type { FieldInfo } from "@/features/filter/queries";
import { fieldHint, fieldTitle, valueText } from "@/features/filter/words";
import { AmpTag, LevelTag, OncogenicityTag } from "@/features/oncology/tags";
import { Clipped } from "@/features/table/Clipped";
import { fitted } from "@/features/table/fit";
import type { GridColumn } from "@/features/table/Grid";
import { type Layout, useLayout } from "@/features/table/layout";
import { SourceTag } from "@/features/tumour/source";
import type { formats } from "@/lib/format";
import { i18n } from "@/lib/i18n";
import { useFormat, useMe, useSite } from "@/lib/session";
import { JUDGED_FIELDS } from "../judgements";
import { DismissalTag, EvaluationTag, LabelTag } from "../judging/tags";
import type { Variant } from "../queries";
import { TierTag } from "../ranking/TierTag";
import { Frequency } from "../values";
import {
  ClinVarCell,
  CodingNameCell,
  ComputedCell,
  ConsequenceCell,
  GeneCell,
  GenotypeCell,
  MarkCell,
  ShareCell,
  VerdictCell,
} from "./cells";
import { EXTENDED_FIELDS } from "./extended";
import { plainText } from "./plain";

type Field = keyof Variant;

/** How a field's column differs from what its kind would give it. */
interface Look extends Partial<Pick<GridColumn<Variant>, "width" | "cell" | "descending" | "unsorted">> {
  /** The other fields that the cell reads. */
  reads?: Field[];
  /** The fields of a detailed row's second line. */
  below?: Field[];
  /** That line, where it is not just their values. */
  detail?: GridColumn<Variant>["detail"];
}

const place = (name: "exon" | "intron", number?: string | null) => number && i18n.t(`variant.${name}`, { number });

const LOOKS: Partial<Record<string, Look>> = {
  report_type: {
    width: 66,
    descending: true,
    cell: (v) => <MarkCell variant={v} />,
  },
  gene_symbol: {
    width: 112,
    reads: ["genes", "flags"],
    below: ["inheritance", "related_diseases"],
    cell: (v) => <GeneCell variant={v} />,
  },
  rank: { width: 66, descending: false },
  tier: { width: 56, descending: true, cell: (v) => <TierTag tier={v.tier} /> },
  acmg: {
    width: 96,
    descending: true,
    reads: ["acmg_points", "acmg_codes"],
    below: ["acmg_codes"],
    cell: (v) => <ComputedCell variant={v} />,
  },
  my_verdict: {
    width: 80,
    descending: true,
    reads: ["acmg", "clinvar", "clinvar_stars"],
    below: ["latest_note"],
    cell: (v) => <VerdictCell variant={v} />,
  },
  seq_ontology: {
    width: 168,
    descending: true,
    below: ["exonic_pos", "intronic_pos"],
    detail: (v) => place("exon", v.exonic_pos) || place("intron", v.intronic_pos),
    cell: (v) => <ConsequenceCell variant={v} />,
  },
  // Names sort as text, which says nothing of their position.
  hgvsc: { width: 136, unsorted: true, below: ["transcript"], cell: (v) => <CodingNameCell variant={v} /> },
  hgvsp: { width: 128, unsorted: true, below: ["domain"] },
  genotype_type: { width: 112, reads: ["genotype"], below: ["fraction"], cell: (v) => <GenotypeCell variant={v} /> },
  depth: { width: 68, below: ["confidence"] },
  public_freq: {
    width: 94,
    descending: false,
    below: ["homozygotes"],
    detail: (v) => (v.homozygotes ? i18n.t("table.homozygotes", { number: v.homozygotes }) : ""),
    cell: (v) => <Frequency value={v.public_freq} />,
  },
  grpmax_freq: { descending: false, below: ["grpmax_group"], cell: (v) => <Frequency value={v.grpmax_freq} /> },
  cohort_freq: { width: 120, cell: (v) => <ShareCell value={v.cohort_freq} /> },
  community_freq: { width: 164, cell: (v) => <ShareCell value={v.community_freq} /> },
  clinvar: {
    width: 150,
    descending: true,
    reads: ["clinvar_stars"],
    below: ["clinvar_conditions"],
    cell: (v) => <ClinVarCell variant={v} />,
  },
  likely_source: {
    width: 140,
    reads: ["source_signs"],
    below: ["source_signs"],
    cell: (v) => <SourceTag variant={v} />,
  },
  transcript: { width: 122, below: ["transcript_preference"] },
  variant_id: { width: 136, below: ["dbsnp"] },
  change_type: { width: 132, reads: ["ref", "alt"], cell: (v) => <ChangeCell variant={v} /> },
  dismissal: { width: 170, descending: true, cell: (v) => <DismissalTag value={v.dismissal} /> },
  evaluation: { width: 130, descending: true, cell: (v) => <EvaluationTag value={v.evaluation} /> },
  label: { width: 100, descending: true, cell: (v) => <LabelTag value={v.label} /> },
  family_genotypes: { width: 190, unsorted: true, below: ["family_reads"], cell: (v) => <GenotypesCell variant={v} /> },
  family_reads: { width: 230, unsorted: true },
  segregation: {
    width: 160,
    descending: true,
    reads: ["compound", "parental_origin"],
    cell: (v) => <SegregationCell variant={v} />,
  },
  oncogenicity: {
    width: 132,
    descending: true,
    below: ["oncogenicity_codes"],
    cell: (v) => <OncogenicityTag value={v.oncogenicity} />,
  },
  amp_tier: { width: 88, descending: true, cell: (v) => <AmpTag value={v.amp_tier} /> },
  therapy_level: { width: 66, descending: true, cell: (v) => <LevelTag value={v.therapy_level} /> },
  drugs: { width: 200, unsorted: true, cell: (v) => <Clipped text={v.drugs?.replaceAll(",", ", ")} /> },
  resistance: { width: 150, unsorted: true, cell: (v) => <Clipped text={v.resistance?.replaceAll(",", ", ")} /> },
  pos: { descending: false },
  loeuf: { descending: false },
};

const layoutOf = (fields: string): Layout => fields.split(/\s+/).map((field) => ({ field }));

const USUAL = layoutOf(`report_type gene_symbol rank tier acmg my_verdict seq_ontology hgvsc hgvsp genotype_type depth
  public_freq clinvar cohort_freq transcript variant_id`);

const OF_TUMOUR = layoutOf(`report_type gene_symbol rank hgvsp amp_tier oncogenicity my_verdict therapy_level drugs
  resistance fraction depth likely_source seq_ontology hgvsc public_freq clinvar cohort_freq transcript variant_id`);

const withAfterClass = (layout: Layout, ...added: string[]): Layout =>
  layout.flatMap((column) => (column.field === "my_verdict" ? [column, ...added.map((field) => ({ field }))] : column));

/** A table within a multisample analysis has columns of its own. */
const TABLES = {
  alone: ["called_variants", USUAL],
  tumour: ["somatic_variants", OF_TUMOUR],
  germline: ["multisample_variants", withAfterClass(USUAL, "segregation", "family_genotypes")],
  somatic: ["somatic_multisample_variants", withAfterClass(OF_TUMOUR, "segregation", "family_reads")],
} as const;

function ChangeCell({ variant: { change_type, ref, alt } }: { variant: Variant }) {
  const { bases } = useFormat();
  const [before, after] = [ref?.length ?? 0, alt?.length ?? 0];
  const size = change_type === "delins" ? Math.max(before, after) : Math.abs(before - after);
  const parts = [valueText("change_type", change_type ?? ""), size > 0 && bases(size)];
  return <Clipped text={parts.filter(Boolean).join(", ")} />;
}

const WIDTHS = { text: 140, integer: 100, number: 110, boolean: 110, list: 180, records: 320 };

function columnOf(field: FieldInfo, fields: FieldInfo[], format: ReturnType<typeof formats>): GridColumn<Variant> {
  const { below = [], reads: _, ...look } = LOOKS[field.name] ?? {};
  const text = (each: FieldInfo, variant: Variant) => plainText(each, variant[each.name as Field], format);
  const second = below.flatMap((name) => fields.find((each) => each.name === name) ?? []);
  return {
    id: field.name,
    title: fieldTitle(field.name),
    width: WIDTHS[field.kind],
    right: isNumeric(field) || undefined,
    descending: isNumeric(field) && !field.name.endsWith("_freq"),
    unsorted: field.kind === "records",
    cell: (variant) => <Clipped text={text(field, variant)} />,
    detail: (variant) => second.flatMap((each) => text(each, variant) || []).join(" · "),
    ...look,
  };
}

/** Every field as a column, the user's choice of them, and the fields to ask the server for. */
export function useColumns(fields: FieldInfo[], within: keyof typeof TABLES = "alone") {
  const { i18n: words } = useTranslation();
  const format = useFormat();
  const extended = useSite().show_extended_annotations;
  const detailed = useMe().detailed_variant_row_display;
  const [layout, save] = useLayout(TABLES[within][0], TABLES[within][1]);
  const offers = useMemo(
    () =>
      fields
        .filter(({ name }) => extended || !EXTENDED_FIELDS.includes(name))
        .map((field) => ({ ...fitted(columnOf(field, fields, format)), hint: fieldHint(field) }))
        .sort((a, b) => a.title.localeCompare(b.title, words.language)),
    [fields, extended, format, words.language],
  );
  const columns = useMemo(
    () =>
      layout.flatMap(({ field, width }) => {
        const column = offers.find(({ id }) => id === field);
        return column ? { ...column, width: width || column.width } : [];
      }),
    [layout, offers],
  );
  const reads = (id: string) => [id, ...(LOOKS[id]?.reads ?? []), ...((detailed && LOOKS[id]?.below) || [])];
  const asked = [...new Set([...JUDGED_FIELDS, ...columns.flatMap(({ id }) => reads(id))])].sort();
  return { offers, columns, layout, save, detailed, asked };
}

export type Columns = ReturnType<typeof useColumns>;
