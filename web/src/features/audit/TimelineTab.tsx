import { Stack } from "@mantine/core";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { type Analysis, below } from "@/features/analysis/queries";
import { api, body } from "@/lib/api/client";
import { useCan } from "@/lib/session";
import { Card } from "@/ui/Card";
import { Loaded } from "@/ui/Loaded";
import { Events, PAGE_SIZE } from "./Events";
import { PersonData } from "./PersonData";

export default function TimelineTab({ analysis }: { analysis: Analysis }) {
  const { t } = useTranslation();
  const [page, setPage] = useState(1);
  const query = useQuery({
    queryKey: ["analysis", analysis.hash, "timeline", page],
    queryFn: () =>
      body(
        api.GET("/api/v1/analyses/{hash}/timeline/", {
          params: { ...below(analysis), query: { page, pagesize: PAGE_SIZE } },
        }),
      ),
    placeholderData: keepPreviousData,
  });
  return (
    <Stack maw={1000} pb="md">
      {useCan("manage_site") && <PersonData analysis={analysis} />}
      <Card title={t("audit.timeline")} hint={t("audit.timelineHint")} flush>
        <Loaded query={query}>
          {(list) => <Events label={t("audit.timeline")} list={list} page={page} onPage={setPage} />}
        </Loaded>
      </Card>
    </Stack>
  );
}
