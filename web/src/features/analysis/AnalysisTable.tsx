import { Anchor, Group, Text } from "@mantine/core";
import { useTranslation } from "react-i18next";
import { Link } from "react-router";
import { analysisPath, runPath } from "@/lib/paths";
import { useFormat } from "@/lib/session";
import { List } from "@/ui/List";
import type { Analysis } from "./queries";
import { InventedTag, Status } from "./Status";

const clipped = { display: "block", maw: 190, truncate: true };

export function AnalysisTable({ analyses }: { analyses: Analysis[] }) {
  const { t } = useTranslation();
  const format = useFormat();
  return (
    <List
      label={t("route.samples")}
      rows={analyses}
      rowKey={(analysis) => analysis.hash}
      columns={[
        {
          title: t("analysis.sample"),
          cell: (analysis) => (
            <Group gap="xs" wrap="nowrap">
              <Anchor component={Link} to={analysisPath(analysis)} fw={600} title={analysis.sample_name} {...clipped}>
                {analysis.sample_name}
              </Anchor>
              {analysis.synthetic && <InventedTag />}
            </Group>
          ),
        },
        {
          title: t("case.case_id"),
          cell: ({ case_id }) => (
            <Text title={case_id} {...clipped} maw={140}>
              {case_id}
            </Text>
          ),
        },
        {
          title: t("analysis.run"),
          cell: ({ run }) => (
            <Anchor component={Link} to={runPath(run)} c="inherit" title={run.name} {...clipped}>
              {run.name}
            </Anchor>
          ),
        },
        { title: t("analysis.assembly"), cell: (analysis) => analysis.assembly },
        {
          title: t("analysis.variants"),
          right: true,
          cell: ({ numberofmutations: count }) => (count === null ? "–" : format.number(count)),
        },
        { title: t("analysis.status"), cell: (analysis) => <Status analysis={analysis} /> },
        {
          title: t("analysis.uploaded"),
          cell: (analysis) => <Text {...clipped}>{format.dateTime(analysis.creation_timestamp)}</Text>,
        },
      ]}
    />
  );
}
