import { Anchor, Group, Text } from "@mantine/core";
import { useTranslation } from "react-i18next";
import { Link } from "react-router";
import { analysisPath, runPath } from "@/lib/paths";
import { useFormat, useSite } from "@/lib/session";
import { List, type ListColumn } from "@/ui/List";
import { Tag } from "@/ui/Tag";
import { Due, StateTag } from "./inspection/tags";
import type { Analysis } from "./queries";
import { InventedTag, Status } from "./Status";

const clipped = { display: "block", maw: 170, truncate: true };

function Name({ analysis }: { analysis: Analysis }) {
  const ofSubSite = analysis.site_slug !== useSite().slug;
  return (
    <>
      <Group gap="xs" wrap="nowrap">
        <Anchor component={Link} to={analysisPath(analysis)} fw={600} title={analysis.sample_name} {...clipped}>
          {analysis.sample_name}
        </Anchor>
        {ofSubSite && <Tag tone="accent">{analysis.site_slug}</Tag>}
      </Group>
      <Group gap={4} mt={analysis.synthetic || analysis.tags?.length ? 3 : 0}>
        <Group gap={4} wrap="nowrap">
          <Text size="xs" c="dimmed" mr={4} title={analysis.case_id} {...clipped}>
            {analysis.case_id}
          </Text>
          {analysis.synthetic && <InventedTag />}
        </Group>
        {analysis.tags?.map((tag) => (
          <Tag key={tag}>{tag}</Tag>
        ))}
      </Group>
    </>
  );
}

interface Props {
  analyses: Analysis[];
  label?: string;
  /** Show how each was analysed, in place of its review. */
  technical?: boolean;
}

export function AnalysisTable({ analyses, label, technical }: Props) {
  const { t } = useTranslation();
  const format = useFormat();
  const showId = useSite().show_sma_id;
  const making: ListColumn<Analysis>[] = [
    { title: t("analysis.type"), cell: ({ analysis_version: { type } }) => t(`analysisType.${type}`, type) },
    { title: t("upload.kit"), cell: ({ kit }) => kit?.name ?? "–" },
    { title: t("analysis.release"), cell: (analysis) => analysis.annotation_name },
  ];
  const review: ListColumn<Analysis>[] = [
    { title: t("inspection.review"), cell: ({ inspection }) => inspection && <StateTag state={inspection.state} /> },
    {
      title: t("inspection.assignee"),
      cell: ({ inspection }) =>
        inspection && (
          <>
            <Text {...clipped}>{inspection.assignee || "–"}</Text>
            <Due inspection={inspection} />
          </>
        ),
    },
  ];
  return (
    <List
      label={label ?? t("route.samples")}
      rows={analyses}
      rowKey={(analysis) => analysis.hash}
      columns={[
        ...(showId ? [{ title: t("analysis.id"), cell: (analysis: Analysis) => analysis.id }] : []),
        { title: t("analysis.sample"), cell: (analysis) => <Name analysis={analysis} /> },
        {
          title: t("analysis.run"),
          cell: ({ run, assembly }) => (
            <>
              <Anchor component={Link} to={runPath(run)} c="inherit" title={run.name} {...clipped}>
                {run.name}
              </Anchor>
              <Text size="xs" c="dimmed">
                {assembly}
              </Text>
            </>
          ),
        },
        ...(technical
          ? making
          : [
              {
                title: t("analysis.variants"),
                right: true,
                cell: ({ numberofmutations: count }: Analysis) => (count === null ? "–" : format.number(count)),
              },
            ]),
        { title: t("analysis.status"), cell: (analysis) => <Status analysis={analysis} /> },
        ...(technical ? [] : review),
        {
          title: t("analysis.uploaded"),
          cell: (analysis) => <Text {...clipped}>{format.dateTime(analysis.creation_timestamp)}</Text>,
        },
      ]}
    />
  );
}
