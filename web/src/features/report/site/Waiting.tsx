import { Anchor, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { Link } from "react-router";
import { REFRESH_MS } from "@/features/analysis/queries";
import { api, body } from "@/lib/api/client";
import { useByline } from "@/lib/session";
import { Card } from "@/ui/Card";
import { List } from "@/ui/List";
import { Loaded } from "@/ui/Loaded";
import { Pager } from "@/ui/Pager";
import type { Version } from "../queries";
import { StatusTag } from "../StatusTag";

const PER_PAGE = 15;

const addressOf = (version: Version) =>
  `/analyses/${version.sample_type}/${version.analysis_hash}/${version.annotation_tag}?tab=report`;

/** The drafts that were submitted or signed. With `ifAny`, it shows only when there are some. */
export function Waiting({ ifAny }: { ifAny?: boolean }) {
  const { t } = useTranslation();
  const byline = useByline();
  const [page, setPage] = useState(1);
  const query = { waiting: true, ordering: "lastmod_timestamp", page, pagesize: PER_PAGE } as const;
  const waiting = useQuery({
    queryKey: ["reportsWaiting", page],
    queryFn: () => body(api.GET("/api/v1/report_versions/", { params: { query } })),
    refetchInterval: REFRESH_MS,
  });
  if (ifAny && page === 1 && !waiting.isError && !waiting.data?.count) return null;
  return (
    <Card title={t("reporting.waiting")} flush>
      <Loaded query={waiting}>
        {({ count, results }) =>
          count === 0 ? (
            <Text c="dimmed" p={20}>
              {t("reporting.noneWaiting")}
            </Text>
          ) : (
            <>
              <List
                label={t("reporting.waiting")}
                rows={results}
                rowKey={({ id }) => id}
                columns={[
                  {
                    title: t("case.case_id"),
                    cell: (version) => (
                      <Anchor component={Link} to={addressOf(version)} fw={600}>
                        {version.case_id}
                      </Anchor>
                    ),
                  },
                  { title: t("reporting.versionColumn"), cell: ({ number }) => number },
                  { title: t("reporting.state"), cell: ({ status }) => <StatusTag status={status} /> },
                  {
                    title: t("reporting.byWhom"),
                    cell: (version) =>
                      byline(
                        version.signed_by ?? version.submitted_by ?? version.created_by,
                        version.lastmod_timestamp,
                      ),
                  },
                ]}
              />
              <Pager page={page} size={PER_PAGE} count={count} onChange={setPage} />
            </>
          )
        }
      </Loaded>
    </Card>
  );
}
