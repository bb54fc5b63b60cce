import { Stack, Text, TextInput } from "@mantine/core";
import { useTranslation } from "react-i18next";
import type { Analysis } from "@/features/analysis/queries";
import type { Schemas } from "@/lib/api/client";
import { Card } from "@/ui/Card";
import { ColumnPicker } from "../fields/ColumnPicker";
import { CoverageFields } from "../fields/CoverageFields";
import { FooterFields } from "../fields/FooterFields";
import { Prose } from "../fields/Prose";
import { SectionFields } from "../fields/SectionFields";
import { FOOTER, HEADER, idsOf, nameIn } from "../fields/sections";
import type { Data, Section, Version } from "../queries";
import { Interpretations } from "./Interpretations";
import { Literature } from "./Literature";
import { Passages } from "./Passages";
import { Patient } from "./Patient";
import type { Draft } from "./useDraft";

interface Props {
  id: string;
  analysis: Analysis;
  version?: Version;
  data: Data;
  draft: Draft;
  sections: Section[];
  options?: Schemas["ReportOptions"];
}

/** The edit view of one section. */
export function SectionEditor(props: Props) {
  const { id, data, draft, sections, options } = props;
  const index = idsOf(sections).indexOf(id);
  const section = sections[index];
  const component = section?.component ?? (id === FOOTER ? FOOTER : HEADER);
  const catalogue = options?.components ?? data.components;
  return (
    <Card title={nameIn(catalogue, section ?? { component })}>
      <Stack>
        <Content {...props} id={component} />
        {section && (
          <SectionFields
            section={section}
            usual={nameIn(catalogue, { component })}
            onChange={(changed) => draft.edit({ components: sections.with(index, changed) })}
          />
        )}
      </Stack>
    </Card>
  );
}

function Content({ id, analysis, version, data, draft, options }: Props) {
  const { t } = useTranslation();
  const { edits, edit } = draft;
  const findings = (list: Data["variants"]) => (
    <>
      <Interpretations findings={list} draft={draft} oncogenicity={data.oncogenicity} />
      <ColumnPicker
        all={options?.variant_columns ?? []}
        value={edits.variant_columns ?? data.variant_columns}
        onChange={(variant_columns) => edit({ variant_columns })}
      />
    </>
  );
  switch (id) {
    case HEADER:
      return <Header version={version} data={data} draft={draft} />;
    case "patient_details":
      return <Patient analysis={analysis} data={data} draft={draft} />;
    case "report_variants":
      return findings(data.variants);
    case "secondary_findings":
    case "incidental_findings":
      return findings(data[id]);
    case "gene_details":
      return <Passages of="genes" analysis={analysis} data={data} draft={draft} />;
    case "drug_details":
      return <Passages of="drugs" analysis={analysis} data={data} draft={draft} />;
    case "report_literature":
    case "somatic_report_literature":
      return (
        <Literature
          value={edits.literature ?? []}
          cited={data.somatic_literature}
          onChange={(literature) => edit({ literature })}
        />
      );
    case "gene_coverage":
      return (
        <>
          <CoverageFields value={{ ...pickCoverage(data), ...pickCoverage(edits) }} onChange={edit} />
          <Prose
            label={t("reporting.genesStudied")}
            description={t("reporting.genesStudiedHint")}
            limit={500_000}
            value={edits.geneset_genes ?? data.geneset_details.genes.join(", ")}
            onChange={(geneset_genes) => edit({ geneset_genes })}
          />
        </>
      );
    case "method_n_limitations":
      return (
        <Prose
          label={t("reporting.method")}
          description={t("reporting.methodHint")}
          value={edits.method ?? data.method_n_limitations_json.variable.join("\n\n")}
          onChange={(method) => edit({ method })}
        />
      );
    case FOOTER:
      return (
        <FooterFields value={edits.footer_info ?? data.footer_info} onChange={(footer_info) => edit({ footer_info })} />
      );
    case "custom":
      return null;
  }
  return <Text c="dimmed">{t("reporting.fromCase")}</Text>;
}

const pickCoverage = ({ gene_coverage_parameters, geneset_list_count }: Draft["edits"] | Data) => ({
  ...(gene_coverage_parameters && { gene_coverage_parameters }),
  ...(geneset_list_count !== undefined && { geneset_list_count }),
});

function Header({ version, data, draft }: Pick<Props, "version" | "data" | "draft">) {
  const { t } = useTranslation();
  const { edits, edit } = draft;
  return (
    <>
      {data.kind === "failed" && (
        <Prose
          label={t("reporting.failureReason")}
          limit={4000}
          value={edits.failure_reason}
          onChange={(failure_reason) => edit({ failure_reason })}
        />
      )}
      {version && (version.amends || data.amendment) && (
        <Prose
          label={t("reporting.reason")}
          limit={4000}
          value={draft.reason}
          onChange={(reason) => draft.change({ reason })}
        />
      )}
      <TextInput
        label={t("reporting.title")}
        value={edits.report_title ?? data.report_title}
        onChange={(event) => edit({ report_title: event.currentTarget.value })}
      />
      <TextInput
        label={t("reporting.subtitle")}
        value={edits.report_subtitle ?? data.report_subtitle}
        onChange={(event) => edit({ report_subtitle: event.currentTarget.value })}
      />
      <Prose
        label={t("reporting.summary")}
        description={t("reporting.summaryHint")}
        limit={20_000}
        minRows={5}
        value={edits.summary}
        onChange={(summary) => edit({ summary })}
      />
    </>
  );
}
