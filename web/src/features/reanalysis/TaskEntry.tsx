import { Button } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { useNavigate } from "react-router";
import { analysisQuery, below } from "@/features/analysis/queries";
import { api, body } from "@/lib/api/client";
import { useByline, useCan, useFormat } from "@/lib/session";
import { Tag } from "@/ui/Tag";
import { CaseLink, Entry, Remark } from "./Entry";
import { byId, casePath, type Task, tasksQuery, useChange } from "./queries";
import { RemarkDialog } from "./RemarkDialog";
import { nameOf, Shifts } from "./Shifts";

export function ReportTag({ version }: { version: number | null }) {
  const { t } = useTranslation();
  return <Tag>{version === null ? t("task.noReport") : t("task.report", { number: version })}</Tag>;
}

/** One amendment can answer all of a case's tasks, so the drafted reason gives each one's. */
function AmendDialog({ task, onClose }: { task: Task; onClose: () => void }) {
  const { t } = useTranslation();
  const navigate = useNavigate();
  const open = useQuery({ ...tasksQuery({ analysis_hash: task.analysis.hash }), refetchOnMount: "always" });
  const analysis = useQuery({ ...analysisQuery(task.analysis.hash), refetchOnMount: "always" });
  if (!open.isFetchedAfterMount || !analysis.isFetchedAfterMount) return null;
  const others = open.data?.results.filter(({ id, reanalysed }) => reanalysed && id !== task.id) ?? [];
  // The case may have skipped a task's release for a newer one.
  const release = analysis.data?.annotation_name ?? task.subject;
  const reasons = (["release", "verdict"] as const).flatMap((cause) => {
    const changes = [task, ...others].filter((each) => each.cause === cause).flatMap((each) => each.changes);
    const variants = [...new Set(changes.flatMap(({ before, after }) => after ?? before ?? []).map(nameOf))];
    return variants.length > 0 ? t(`task.reason.${cause}`, { release, variants: variants.slice(0, 5).join(", ") }) : [];
  });
  async function amend(reason: string) {
    const started = await body(
      api.POST("/api/v1/reanalysis/tasks/{id}/amendment/", { params: byId(task.id), body: { reason } }),
    );
    void navigate(casePath(started.analysis, "tab=report"));
  }
  return (
    <RemarkDialog
      title={t("reporting.amendTitle", { number: task.report_version })}
      text={t("task.amendText")}
      label={t("reporting.reason")}
      yes={t("reporting.amendYes")}
      drafted={reasons.join(" ")}
      send={amend}
      onClose={onClose}
    />
  );
}

/** The next step of an open task, and the way to close it without one. */
function Steps({ task }: { task: Task }) {
  const { t } = useTranslation();
  const navigate = useNavigate();
  const [dialog, setDialog] = useState<"amend" | "close">();
  const { analysis, subject } = task;
  const reanalyse = useChange(() =>
    api.POST("/api/v1/analyses/{hash}/reanalysis/", { params: below(analysis), body: { release: subject } }),
  );
  return (
    <>
      <Button size="xs" variant="default" onClick={() => setDialog("close")}>
        {t("task.close")}
      </Button>
      {!task.reanalysed && (
        <Button size="xs" loading={reanalyse.isPending || task.reanalysing} onClick={() => reanalyse.mutate(undefined)}>
          {t("task.reanalyse")}
        </Button>
      )}
      {task.reanalysed && task.report_version !== null && (
        <Button
          size="xs"
          onClick={() => (task.amendment_id ? void navigate(casePath(analysis, "tab=report")) : setDialog("amend"))}
        >
          {t(task.amendment_id ? "task.continue" : "task.amend")}
        </Button>
      )}
      {dialog === "amend" && <AmendDialog task={task} onClose={() => setDialog(undefined)} />}
      {dialog === "close" && (
        <RemarkDialog
          title={t("task.closeTitle")}
          text={t("task.closeText")}
          label={t("task.remark")}
          yes={t("task.closeYes")}
          send={(remark) =>
            api.POST("/api/v1/reanalysis/tasks/{id}/closure/", { params: byId(task.id), body: { remark } })
          }
          onClose={() => setDialog(undefined)}
        />
      )}
    </>
  );
}

export function TaskEntry({ task }: { task: Task }) {
  const { t } = useTranslation();
  const [byline, format, canEdit] = [useByline(), useFormat(), useCan("edit")];
  const when = (user: string | null, moment: string) => (user ? byline(user, moment) : format.dateTime(moment));
  const open = task.status === "open";
  const inFirstReport = task.status === "amended" && task.report_version === null;
  const next = !task.reanalysed ? "reanalyse" : task.report_version === null ? "review" : "amend";
  return (
    <Entry
      title={
        <>
          <CaseLink analysis={task.analysis} tab="reanalysis" />
          {!inFirstReport && <ReportTag version={task.report_version} />}
          {task.status !== "open" && (
            <Tag tone="success">{t(inFirstReport ? "shift.reported" : `task.status.${task.status}`)}</Tag>
          )}
        </>
      }
      about={[
        t(`task.cause.${task.cause}`, { release: task.subject }),
        task.closed_timestamp
          ? when(task.closed_by, task.closed_timestamp)
          : when(task.created_by, task.creation_timestamp),
      ].join(" · ")}
      actions={open && canEdit && <Steps task={task} />}
    >
      {(open || task.remark) && <Remark>{open ? t(`task.next.${next}`) : task.remark}</Remark>}
      <Shifts analysis={task.analysis} changes={task.changes} />
    </Entry>
  );
}
