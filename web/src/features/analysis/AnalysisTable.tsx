import { Anchor, Group } from "@mantine/core";
import { useTranslation } from "react-i18next";
import { Link } from "react-router";
import { analysisPath, runPath } from "@/lib/paths";
import { useFormat } from "@/lib/session";
import { List } from "@/ui/List";
import type { Analysis } from "./queries";
import { InventedTag, Status } from "./Status";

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
            <Group gap="xs">
              <Anchor component={Link} to={analysisPath(analysis)} fw={600} miw={0}>
                {analysis.sample_name}
              </Anchor>
              {analysis.synthetic && <InventedTag />}
            </Group>
          ),
        },
        { title: t("case.case_id"), cell: (analysis) => analysis.case_id },
        {
          title: t("analysis.run"),
          cell: ({ run }) => (
            <Anchor component={Link} to={runPath(run)} c="inherit">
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
        { title: t("analysis.uploaded"), cell: (analysis) => format.dateTime(analysis.creation_timestamp) },
      ]}
    />
  );
}
