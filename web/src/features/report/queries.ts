import { keepPreviousData, type MutationMeta, queryOptions, useMutation, useQueryClient } from "@tanstack/react-query";
import { type Analysis, below } from "@/features/analysis/queries";
import { judgedKey } from "@/features/review/queries";
import { api, body, type Schemas } from "@/lib/api/client";
import { codeOf } from "@/lib/api/problem";

export type Version = Schemas["ReportVersion"];
export type Data = Schemas["ReportData"];
export type Edits = Schemas["ReportEdits"];
export type Section = Schemas["ReportSection"];
export type Template = Schemas["ReportTemplate"];
export type Language = Version["lang"];
export type Family = Template["type"];

export const LANGUAGES: Language[] = ["en", "tr", "de", "vi", "it", "es"];

export const of = (version: { id: number }) => ({ path: { report_version_id: version.id } });

export const versionsQuery = (analysis: Analysis) =>
  queryOptions({
    queryKey: [...judgedKey(analysis), "reportVersions"],
    gcTime: 0,
    queryFn: async () =>
      (await body(api.GET("/api/v1/analyses/{hash}/report_versions/", { params: below(analysis) }))).results,
  });

/** A version's pages or, without one, those that a new draft would have. It is null while there is nothing to report. */
export const previewQuery = (analysis: Analysis, version?: Version) =>
  queryOptions({
    queryKey: [...judgedKey(analysis), "report", version?.id, version?.revision, version?.status],
    gcTime: 0, // nobody should freeze a report on the strength of an old view of it
    queryFn: () =>
      (version
        ? body(api.GET("/api/v1/report_versions/{report_version_id}/preview/", { params: of(version) }))
        : body(
            api.POST("/api/v1/analyses/{hash}/report_preview/", {
              params: below(analysis),
              body: { annotation_tag: analysis.annotation_tag },
            }),
          )
      ).catch((error: unknown) => {
        if (["no_variants_reported_error", "analysis_not_done_error"].includes(codeOf(error) ?? "")) return null;
        throw error;
      }),
  });

/** Starts a draft, or returns the one there is. */
export const startDraft = (analysis: Analysis, request: Schemas["ReportRequest"] = {}) =>
  body(
    api.POST("/api/v1/analyses/{hash}/report_versions/", {
      params: below(analysis),
      body: { annotation_tag: analysis.annotation_tag, ...request },
    }),
  );

/** A step in a report's life. It refreshes all that shows the report, also if it was refused. */
export function useStep<Input = void>(
  analysis: Analysis,
  step: (input: Input) => Promise<unknown>,
  meta: MutationMeta = {},
) {
  const cache = useQueryClient();
  return useMutation({
    mutationFn: step,
    meta,
    async onSettled() {
      await cache.invalidateQueries({ queryKey: versionsQuery(analysis).queryKey });
      void cache.invalidateQueries({ queryKey: [...judgedKey(analysis), "report"] });
      void cache.invalidateQueries({ queryKey: ["reanalysis"] }); // freezing can end a task
    },
  });
}

export const versionAddress = (version: Version, path: string) => `/api/v1/report_versions/${version.id}/${path}`;

export const imageAddress = (file_path: string) =>
  `/api/v1/report_images/content/?${new URLSearchParams({ file_path })}`;

export const settingsQuery = queryOptions({
  queryKey: ["reportSettings"],
  queryFn: () => body(api.GET("/api/v1/site/report_settings/")),
});

export const customersQuery = queryOptions({
  queryKey: ["customers"],
  queryFn: () => body(api.GET("/api/v1/customers/")),
});

export const templatesQuery = (page: number, pagesize: number, site_slug?: string) =>
  queryOptions({
    queryKey: ["reportTemplates", page, pagesize, site_slug],
    queryFn: () => body(api.GET("/api/v1/report_templates/", { params: { query: { page, pagesize, site_slug } } })),
  });

export const optionsQuery = (type: Family, lang: Language) =>
  queryOptions({
    queryKey: ["reportOptions", type, lang],
    staleTime: Number.POSITIVE_INFINITY,
    placeholderData: keepPreviousData,
    queryFn: () => body(api.GET("/api/v1/report_options/", { params: { query: { type, lang } } })),
  });
