import { Button } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { Link, useLocation } from "react-router";
import { type Analysis, analysisQuery } from "@/features/analysis/queries";
import { analysisPath } from "@/lib/paths";
import { Notice } from "@/ui/Notice";
import { tasksQuery } from "./queries";

/** Says above every tab that the annotation is an earlier one, that the review is blind, or that a task is open. */
export function SampleNotices({ analysis, tab }: { analysis: Analysis; tab: string }) {
  const { t } = useTranslation();
  const { search } = useLocation();
  const current = useQuery({ ...analysisQuery(analysis.hash), refetchOnMount: false }).data ?? analysis;
  const tasks = useQuery(tasksQuery({ analysis_hash: analysis.hash })).data?.count ?? 0;
  const blind = analysis.blind_review ?? 0;
  const link = (to: string, label: string) => (
    <Button component={Link} to={to} size="xs" variant="default" flex="none">
      {label}
    </Button>
  );
  return (
    <>
      {current.annotation_tag !== analysis.annotation_tag && (
        <Notice tone="warning" action={link(analysisPath(current) + search, t("reanalysis.openCurrent"))}>
          {t("reanalysis.earlier")}
        </Notice>
      )}
      {blind < 0 && <Notice tone="accent">{t("second.blindRelative")}</Notice>}
      {blind > 0 && tab !== "second" && (
        <Notice tone="accent" action={link("?tab=second", t("second.checklist"))}>
          {t("second.blind")}
        </Notice>
      )}
      {tasks > 0 && tab !== "reanalysis" && (
        <Notice tone="accent" action={link("?tab=reanalysis", t("preview.goToTask"))}>
          {t("task.notice")}
        </Notice>
      )}
    </>
  );
}
