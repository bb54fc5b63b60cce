import { Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import type { Analysis } from "@/features/analysis/queries";
import { Section } from "@/features/review/drawer/Section";
import type { Variant } from "@/features/review/queries";
import { api, body } from "@/lib/api/client";
import { statusOf } from "@/lib/api/problem";
import { errorText } from "@/lib/i18n";
import { Notice } from "@/ui/Notice";
import { Counts, useScopeRows } from "./Counts";

const POLL_MS = 2000;

/** How many other people of the run, the site and the community carry a sample's variant. */
export function InSample({ analysis, variant }: { analysis: Analysis; variant: Variant }) {
  const { t } = useTranslation();
  const scopeRows = useScopeRows();
  const { hash } = analysis;
  const { data, error } = useQuery({
    queryKey: ["occurrence", hash, variant.variant_hash],
    queryFn: () =>
      body(
        api.POST("/api/v1/analyses/{hash}/sma_occurrence/", {
          params: { path: { hash } },
          body: { identifiers: [variant.variant_hash] },
        }),
      ),
    refetchInterval: ({ state }) =>
      !state.error && /calculating|updating/.test(state.data?.frequency_status.status ?? "") && POLL_MS,
  });
  const status = data?.frequency_status;
  return (
    <Section title={t("occurrence.title")}>
      {error && (
        <Notice tone="warning">{(statusOf(error) ?? 0) >= 500 ? t("occurrence.failed") : errorText(error)}</Notice>
      )}
      {data?.results[0] && (
        <Counts label={t("occurrence.title")} heading={t("occurrence.others")} rows={scopeRows(data.results[0])} />
      )}
      {status && status.status !== "up_to_date" && (
        <Text size="xs" c="dimmed" role="status">
          {t(`occurrence.status.${status.status}`, { waiting: status.waiting })}
        </Text>
      )}
      {status?.community_allowed === false && (
        <Text size="xs" c="dimmed">
          {t("problem.community_closed_error")}
        </Text>
      )}
    </Section>
  );
}
