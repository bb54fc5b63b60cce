import { Anchor, Button, Stack, Text } from "@mantine/core";
import { useTranslation } from "react-i18next";
import type { Analysis } from "@/features/analysis/queries";
import { useMark } from "@/features/review/judgements";
import { Frequency, useConsequenceText } from "@/features/review/values";
import { useAddress } from "@/lib/address";
import type { Schemas } from "@/lib/api/client";
import { useCan } from "@/lib/session";
import { ClassTag } from "@/ui/ClassTag";
import { List } from "@/ui/List";

export type Finding = Schemas["ReportFinding"] & { type: Schemas["ReviewMark"]["type"] };

export const findingsOf = (data: Schemas["ReportData"]): Finding[] => [
  ...data.variants.map((finding) => ({ ...finding, type: "primary" as const })),
  ...data.secondary_findings.map((finding) => ({ ...finding, type: "secondary" as const })),
  ...data.incidental_findings.map((finding) => ({ ...finding, type: "incidental" as const })),
];

function Name({ finding }: { finding: Finding }) {
  const [, change] = useAddress();
  const place = `${finding.position.chromosome}:${finding.position.position}`;
  return (
    <>
      <Anchor
        component="button"
        type="button"
        fw={600}
        ta="left"
        style={{ overflowWrap: "anywhere" }}
        onClick={() => change({ tab: undefined, variant: finding.hash }, "push")}
      >
        {[finding.gene_symbol, finding.hgvsc || place].filter(Boolean).join(" ")}
      </Anchor>
      <Text size="xs" c="dimmed">
        {[finding.hgvsp, finding.transcript].filter(Boolean).join(" · ")}
      </Text>
    </>
  );
}

function Class({ analysis, finding }: { analysis: Analysis; finding: Finding }) {
  const { t } = useTranslation();
  const canEdit = useCan("edit");
  const { type, transcript, pathogenicity } = finding;
  const { saving, save } = useMark(analysis, finding.hash, true, pathogenicity);
  return (
    <Stack gap={4} align="flex-start">
      <ClassTag value={pathogenicity} long />
      {!finding.confirmed && canEdit && (
        <Button
          size="compact-xs"
          variant="default"
          loading={saving}
          onClick={() => save({ report_checkbox: true, type, transcript_id: transcript })}
        >
          {t("report.confirm")}
        </Button>
      )}
    </Stack>
  );
}

export function Findings({ analysis, findings }: { analysis: Analysis; findings: Finding[] }) {
  const { t } = useTranslation();
  const consequenceText = useConsequenceText();
  return (
    <List
      label={t("report.findings")}
      rows={findings}
      rowKey={(finding) => finding.hash}
      columns={[
        { title: t("report.variant"), cell: (finding) => <Name finding={finding} /> },
        { title: t("field.seq_ontology"), cell: (finding) => consequenceText(finding.consequence) },
        {
          title: t("field.public_freq"),
          right: true,
          cell: (finding) => <Frequency value={finding.max_allele_frequency} />,
        },
        { title: t("report.findingType"), cell: (finding) => t(`finding.${finding.type}`) },
        { title: t("field.my_verdict"), cell: (finding) => <Class analysis={analysis} finding={finding} /> },
      ]}
    />
  );
}
