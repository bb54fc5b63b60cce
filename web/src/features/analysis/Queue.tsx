import { Anchor, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { Link } from "react-router";
import { daysAfter, useDays } from "@/lib/days";
import { useCan } from "@/lib/session";
import { Card } from "@/ui/Card";
import { Figures } from "@/ui/Figures";
import { Loaded } from "@/ui/Loaded";
import { AnalysisTable } from "./AnalysisTable";
import { analysesQuery, type ListRequest, REFRESH_MS } from "./queries";

const ROWS = 8;

function useSlice(label: string, request: ListRequest & Record<string, string>, pagesize = ROWS) {
  const query = useQuery({ ...analysesQuery({ ...request, pagesize }), refetchInterval: REFRESH_MS });
  return { label, query, value: query.data?.count, to: `/analyses?${new URLSearchParams(request)}` };
}

function Slice({ label, query, value = 0, to, none }: ReturnType<typeof useSlice> & { none?: string }) {
  const { t } = useTranslation();
  if (value === 0 && !none && !query.isError) return null;
  const all = value > ROWS && (
    <Anchor component={Link} to={to}>
      {t("home.seeAll", { total: value })}
    </Anchor>
  );
  return (
    <Card title={label} actions={all} flush>
      <Loaded query={query}>
        {({ results }) =>
          results.length > 0 ? (
            <AnalysisTable analyses={results} label={label} />
          ) : (
            <Text c="dimmed" px={20} py="sm">
              {none}
            </Text>
          )
        }
      </Loaded>
    </Card>
  );
}

/** What is assigned to me, what is due at the site, and what has finished or failed and waits for someone. */
export function Queue({ children }: { children: ReactNode }) {
  const { t } = useTranslation();
  const open = { inspection_state: "open", ordering: "due_date" } as const;
  const mine = useSlice(t("home.mine"), { ...open, assigned_to: "me" });
  const due = useSlice(t("home.due"), { ...open, due_by: daysAfter(useDays().today(), 7) });
  const ready = useSlice(t("home.ready"), { inspection_state: "new", progress: "done" }, 1);
  const failed = useSlice(t("home.failed"), { inspection_state: "open", progress: "failed" });
  return (
    <>
      <Figures figures={[mine, due, ready, { ...failed, alarming: true }]} />
      {children}
      {useCan("edit") && <Slice {...mine} none={t("home.mineNone")} />}
      <Slice {...due} />
      <Slice {...failed} />
    </>
  );
}
