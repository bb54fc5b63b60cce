import { Button, Group, Stack, Text } from "@mantine/core";
import { IconCertificate, IconDownload } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { below } from "@/features/analysis/queries";
import { pageChange, pageIn, useAddress } from "@/lib/address";
import { api, type Schemas } from "@/lib/api/client";
import { problemText } from "@/lib/i18n";
import { useByline, useCan } from "@/lib/session";
import { Card } from "@/ui/Card";
import { Empty } from "@/ui/Empty";
import { List } from "@/ui/List";
import { Loaded } from "@/ui/Loaded";
import { Pager } from "@/ui/Pager";
import { Tag } from "@/ui/Tag";
import { CaseLink, Entry } from "./Entry";
import { knownCasesQuery, revalidationsQuery, useChange } from "./queries";
import { ClassOf, nameOf } from "./Shifts";

export const useDropKnown = () =>
  useChange((analysis: { hash: string }) =>
    api.DELETE("/api/v1/analyses/{hash}/revalidation/", { params: below(analysis) }),
  );

export function ExpectedFindings({ known }: { known: Schemas["RevalidationKnownCase"] }) {
  const { t } = useTranslation();
  return (
    <>
      {known.expected.length === 0 && <Text c="dimmed">{t("revalidation.negative")}</Text>}
      {known.expected.map((finding) => (
        <Group key={finding.variant_hash} gap="xs">
          {nameOf(finding)}
          <ClassOf variant={finding} value={finding.reported_as} />
        </Group>
      ))}
      {known.report_superseded && (
        <Text size="xs" c="var(--warning)">
          {t("revalidation.superseded", { number: known.report_version })}
        </Text>
      )}
    </>
  );
}

function Differences({ outcome }: { outcome: Schemas["RevalidationOutcome"] }) {
  const { t } = useTranslation();
  const lines = [
    ...(outcome.failure ? [problemText(outcome.failure)] : []),
    ...outcome.findings
      .filter(({ differences }) => differences.length > 0)
      .map(
        ({ expected, differences }) =>
          `${nameOf(expected)}: ${differences.map((what) => t(`revalidation.differs.${what}`)).join(", ")}`,
      ),
    ...outcome.unexpected.flatMap(({ after }) =>
      after ? `${nameOf(after)}: ${t("revalidation.differs.unexpected")}` : [],
    ),
  ];
  return lines.map((line) => <div key={line}>{line}</div>);
}

function Run({ run }: { run: Schemas["Revalidation"] }) {
  const { t, i18n } = useTranslation();
  const byline = useByline();
  const differing = run.cases.flatMap(({ analysis, outcome }) =>
    outcome && !outcome.agrees ? { analysis, outcome } : [],
  );
  const releases = new Set(run.cases.flatMap(({ outcome }) => outcome?.release || []));
  const title = t("revalidation.numbered", { number: run.id });
  return (
    <Entry
      title={
        <>
          <Text fw={600}>{title}</Text>
          {run.waiting > 0 ? (
            <Tag tone="accent">{t("reanalysis.queued", { number: run.waiting })}</Tag>
          ) : (
            <Tag tone={run.agreeing === run.total ? "success" : "warning"}>
              {t("revalidation.tally", { agreeing: run.agreeing, total: run.total })}
            </Tag>
          )}
        </>
      }
      about={[...releases, byline(run.created_by, run.creation_timestamp)].join(" · ")}
      actions={
        run.waiting === 0 && (
          <Button
            component="a"
            download
            href={`/api/v1/revalidation/${run.id}/pdf/?lang=${i18n.language}`}
            size="xs"
            variant="default"
            leftSection={<IconDownload size={15} aria-hidden />}
          >
            {t("revalidation.pdf")}
          </Button>
        )
      }
    >
      {differing.length > 0 && (
        <List
          label={title}
          rows={differing}
          rowKey={({ analysis }) => analysis.hash}
          columns={[
            {
              title: t("case.case_id"),
              width: "30%",
              cell: ({ analysis }) => <CaseLink analysis={analysis} tab="reanalysis" />,
            },
            { title: t("revalidation.differences"), cell: ({ outcome }) => <Differences outcome={outcome} /> },
          ]}
        />
      )}
    </Entry>
  );
}

function KnownCases() {
  const { t } = useTranslation();
  const [byline, canEdit, drop] = [useByline(), useCan("edit"), useDropKnown()];
  return (
    <Card title={t("revalidation.known")} hint={t("revalidation.knownHint")} flush>
      <Loaded query={useQuery(knownCasesQuery)}>
        {(known) =>
          known.length === 0 ? (
            <Text c="dimmed" p={20}>
              {t("revalidation.noKnown")}
            </Text>
          ) : (
            <List
              label={t("revalidation.known")}
              rows={known}
              rowKey={({ analysis }) => analysis.hash}
              columns={[
                {
                  title: t("case.case_id"),
                  width: "30%",
                  cell: ({ analysis }) => <CaseLink analysis={analysis} tab="reanalysis" />,
                },
                { title: t("revalidation.expected"), cell: (each) => <ExpectedFindings known={each} /> },
                {
                  title: t("revalidation.keptBy"),
                  cell: (each) => (
                    <Group justify="space-between" wrap="nowrap">
                      {byline(each.created_by, each.creation_timestamp)}
                      {canEdit && (
                        <Button size="xs" variant="default" flex="none" onClick={() => drop.mutate(each.analysis)}>
                          {t("revalidation.drop")}
                        </Button>
                      )}
                    </Group>
                  ),
                },
              ]}
            />
          )
        }
      </Loaded>
    </Card>
  );
}

export function Revalidation() {
  const { t } = useTranslation();
  const [params, change] = useAddress();
  const page = pageIn(params);
  const runs = useQuery(revalidationsQuery(page));
  const hasKnown = Boolean(useQuery(knownCasesQuery).data?.length);
  const start = useChange(() => api.POST("/api/v1/revalidation/"));
  const action = useCan("edit") && (
    <Button
      flex="none"
      disabled={!hasKnown}
      loading={start.isPending || runs.data?.results.some(({ waiting }) => waiting > 0)}
      onClick={() => start.mutate(undefined)}
    >
      {t("revalidation.start")}
    </Button>
  );
  return (
    <Stack>
      <Card title={t("revalidation.title")} hint={t("revalidation.hint")} actions={action} flush>
        <Loaded query={runs}>
          {({ count, results }) => (
            <>
              {count === 0 && (
                <Empty icon={IconCertificate} title={t("revalidation.none")} text={t("revalidation.noneText")} />
              )}
              {results.map((run) => (
                <Run key={run.id} run={run} />
              ))}
              <Pager page={page} size={5} count={count} onChange={(to) => change(pageChange(to))} />
            </>
          )}
        </Loaded>
      </Card>
      <KnownCases />
    </Stack>
  );
}
