import { keepPreviousData, queryOptions, useMutation, useQueryClient } from "@tanstack/react-query";
import { type Analysis, below } from "@/features/analysis/queries";
import { api, body, type Schemas } from "@/lib/api/client";

export type Variant = Schemas["SmallVariant"];
export type Details = Schemas["ReviewDetails"];
export type Filter = Schemas["VariantstoreFilter"];

/** The start of the key of every query that a judgement can change. */
export const judgedKey = ({ hash, annotation_tag }: Analysis) => ["analysis", hash, "judged", annotation_tag] as const;

export const variantsQuery = (analysis: Analysis, request: Schemas["ReviewPageRequest"]) =>
  queryOptions({
    queryKey: [...judgedKey(analysis), "page", request],
    queryFn: ({ signal }) =>
      body(
        api.POST("/api/v1/analyses/{hash}/called_variants/", {
          params: below(analysis),
          body: { ...request, annotation_tag: analysis.annotation_tag },
          signal,
        }),
      ),
    placeholderData: keepPreviousData,
  });

export const countsQuery = (analysis: Analysis, field: keyof Variant, filter: Filter) =>
  queryOptions({
    queryKey: [...judgedKey(analysis), "counts", field, filter],
    queryFn: ({ signal }) =>
      body(
        api.POST("/api/v1/analyses/{hash}/called_variants/counts/", {
          params: below(analysis),
          body: { field, filter, annotation_tag: analysis.annotation_tag },
          signal,
        }),
      ),
  });

const subject = ({ annotation_tag }: Analysis, variant_hash: string) => ({ annotation_tag, variant_hash });

export const detailsQuery = (analysis: Analysis, hash: string) =>
  queryOptions({
    queryKey: [...judgedKey(analysis), "details", hash],
    queryFn: () =>
      body(
        api.POST("/api/v1/analyses/{hash}/variant_details/", {
          params: below(analysis),
          body: subject(analysis, hash),
        }),
      ),
  });

export const marksQuery = (analysis: Analysis) =>
  queryOptions({
    queryKey: [...judgedKey(analysis), "marks"],
    queryFn: () => body(api.GET("/api/v1/analyses/{hash}/report_checkbox/", { params: below(analysis) })),
  });

type Judgement<Name extends keyof Schemas> = Omit<Schemas[Name], "annotation_tag" | "variant_hash">;

/** The three ways to judge a variant. Each refreshes all that shows it, also if it is refused because that was stale. */
export function useJudgements(analysis: Analysis, hash: string) {
  const cache = useQueryClient();
  const params = below(analysis);
  const about = subject(analysis, hash);
  const options = {
    scope: { id: hash }, // in the order in which they were made
    onSettled: () => cache.invalidateQueries({ queryKey: judgedKey(analysis) }),
  };
  return {
    note: useMutation({
      ...options,
      mutationFn: (note: string) =>
        api.POST("/api/v1/analyses/{hash}/variant_note/", { params, body: { ...about, note } }),
    }),
    verdict: useMutation({
      ...options,
      mutationFn: (verdict: Judgement<"ReviewNewVerdict">) =>
        api.POST("/api/v1/analyses/{hash}/pathogenicity/", { params, body: { ...about, ...verdict } }),
    }),
    mark: useMutation({
      ...options,
      mutationFn: (mark: Judgement<"ReviewNewMark">) =>
        api.POST("/api/v1/analyses/{hash}/report_checkbox/", { params, body: { ...about, ...mark } }),
    }),
  };
}
