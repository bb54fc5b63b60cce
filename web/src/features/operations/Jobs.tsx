import { Button, Code, Text } from "@mantine/core";
import { IconChecks } from "@tabler/icons-react";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { api, body } from "@/lib/api/client";
import { useFormat } from "@/lib/session";
import { Card } from "@/ui/Card";
import { Empty } from "@/ui/Empty";
import { Figures } from "@/ui/Figures";
import { List } from "@/ui/List";
import { Loaded } from "@/ui/Loaded";
import { Tag } from "@/ui/Tag";

const STATES = ["waiting", "running", "retrying", "failed"] as const;
const TONES = { waiting: "neutral", running: "accent", retrying: "warning", failed: "danger" } as const;

export function Jobs() {
  const { t } = useTranslation();
  const format = useFormat();
  const query = useQuery({ queryKey: ["jobs"], queryFn: () => body(api.GET("/api/v1/jobs/")), refetchInterval: 5000 });
  const retry = useMutation({
    mutationFn: ({ of, id }: { of: "jobs" | "failed_analyses"; id: number }) =>
      api.POST(`/api/v1/${of}/{id}/retry/`, { params: { path: { id } } }),
    onSettled: () => query.refetch(),
  });
  const retryButton = (of: "jobs" | "failed_analyses", id: number) => (
    <Button
      size="compact-xs"
      variant="default"
      aria-label={t(of === "jobs" ? "operations.retryJob" : "operations.retryAnalysis", { id })}
      onClick={() => retry.mutate({ of, id })}
    >
      {t("operations.retry")}
    </Button>
  );
  return (
    <Loaded query={query}>
      {({ counts, jobs, failed_analyses }) => (
        <>
          <Figures
            figures={STATES.map((state) => ({
              label: t(`operations.states.${state}`),
              value: counts[state],
              alarming: state === "failed",
            }))}
          />
          <Card title={t("operations.jobs")} hint={t("operations.jobsHint")} flush>
            {jobs.length === 0 ? (
              <Empty icon={IconChecks} title={t("operations.idle")} text={t("operations.idleText")} />
            ) : (
              <List
                label={t("operations.jobs")}
                rows={jobs}
                rowKey={({ id }) => id}
                columns={[
                  {
                    title: t("operations.job"),
                    cell: ({ kind }) => t(`operations.kinds.${kind}`, { defaultValue: t("operations.kinds.upkeep") }),
                  },
                  {
                    title: t("operations.state"),
                    cell: ({ state }) => <Tag tone={TONES[state]}>{t(`operations.states.${state}`)}</Tag>,
                  },
                  { title: t("operations.queued"), cell: (job) => format.dateTime(job.creation_timestamp) },
                  { title: t("operations.attempts"), right: true, cell: ({ attempt }) => format.number(attempt) },
                  {
                    title: t("operations.details"),
                    width: "45%",
                    cell: (job) => (
                      <Text size="xs" c="dimmed" style={{ overflowWrap: "anywhere" }}>
                        {job.error || job.arguments}
                      </Text>
                    ),
                  },
                  {
                    title: t("operations.retry"),
                    right: true,
                    cell: ({ id, state }) => (state === "failed" || state === "retrying") && retryButton("jobs", id),
                  },
                ]}
              />
            )}
          </Card>
          {failed_analyses.length > 0 && (
            <Card title={t("operations.failed")} hint={t("operations.failedHint")} flush>
              <List
                label={t("operations.failed")}
                rows={failed_analyses}
                rowKey={({ id }) => id}
                columns={[
                  { title: t("operations.analysis"), cell: ({ id }) => t("analysis.numbered", { id }) },
                  { title: t("audit.site"), cell: ({ site }) => site },
                  { title: t("operations.queued"), cell: (failure) => format.dateTime(failure.creation_timestamp) },
                  { title: t("operations.cause"), cell: ({ code }) => <Code>{code}</Code> },
                  { title: t("operations.retry"), right: true, cell: ({ id }) => retryButton("failed_analyses", id) },
                ]}
              />
            </Card>
          )}
        </>
      )}
    </Loaded>
  );
}
