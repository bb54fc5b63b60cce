import { queryOptions, useMutation, useQueryClient } from "@tanstack/react-query";
import { type Analysis, below } from "@/features/analysis/queries";
import { judgedKey } from "@/features/review/queries";
import { api, body, type Schemas } from "@/lib/api/client";
import { codeOf } from "@/lib/api/problem";
import { saveFile } from "@/lib/download";

export type Version = Schemas["ReportVersion"];

/** What a report would show now. It is null while no variant is marked. */
export const reportQuery = (analysis: Analysis) =>
  queryOptions({
    queryKey: [...judgedKey(analysis), "report"],
    gcTime: 0, // nobody should freeze a report on the strength of an old view of it
    queryFn: () =>
      body(
        api.POST("/api/v1/analyses/{hash}/report_data/", {
          params: below(analysis),
          body: { annotation_tag: analysis.annotation_tag },
        }),
      ).catch((error: unknown) => {
        if (codeOf(error) === "no_variants_reported_error") return null;
        throw error;
      }),
  });

export const versionsQuery = (analysis: Analysis) =>
  queryOptions({
    queryKey: ["analysis", analysis.hash, "versions"],
    queryFn: () => body(api.GET("/api/v1/analyses/{hash}/report_versions/", { params: below(analysis) })),
    select: ({ results }) => results.filter((version) => version.frozen),
  });

export const downloadAddress = (version: Version) => `/api/v1/report_versions/${version.id}/download/`;

/** Freezes a new version and saves its PDF, unless the case no longer has the content hash that was shown. */
export function useFreeze(analysis: Analysis) {
  const cache = useQueryClient();
  return useMutation({
    async mutationFn(content_hash: string) {
      const draft = await body(
        api.POST("/api/v1/analyses/{hash}/report_versions/", {
          params: below(analysis),
          body: { annotation_tag: analysis.annotation_tag },
        }),
      );
      const pdf = await body(
        api.POST("/api/v1/report_versions/{report_version_id}/download/", {
          params: { path: { report_version_id: draft.id }, query: { content_hash } },
          parseAs: "blob",
        }),
      );
      saveFile(pdf, `${analysis.case_id}-report-v${draft.number}.pdf`);
    },
    onSettled: () => cache.invalidateQueries({ queryKey: ["analysis", analysis.hash] }),
  });
}
