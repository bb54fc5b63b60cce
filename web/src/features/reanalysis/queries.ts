import { keepPreviousData, queryOptions, useMutation, useQueryClient } from "@tanstack/react-query";
import { type Analysis, below } from "@/features/analysis/queries";
import { api, body, type Schemas } from "@/lib/api/client";

export type Brief = Schemas["AnalysisBrief"];
export type Shift = Schemas["ReviewShift"];
export type Snapshot = Schemas["ReviewSnapshot"];
export type Task = Schemas["ReanalysisTask"];

export const PER_PAGE = 10;
const POLL_MS = 700;
const KEY = "reanalysis";

export const byId = (id: number) => ({ path: { id } });

/** The address of a case's current annotation. */
export const casePath = ({ sample_type, hash, annotation_tag }: Brief, search = "") =>
  `/analyses/${sample_type}/${hash}/${annotation_tag}${search && `?${search}`}`;

export const variantSearch = ({ form, variant_hash }: Snapshot) =>
  `${form ? `tab=${form}&${form}.` : ""}variant=${variant_hash}`;

/** A change after which all of this feature's data, and the cases', are read again. */
export function useChange<Input, Result>(mutationFn: (input: Input) => Promise<Result>, showsErrors = false) {
  const cache = useQueryClient();
  return useMutation({
    mutationFn,
    meta: { showsErrors },
    onSuccess: () => cache.invalidateQueries({ predicate: ({ queryKey: [key] }) => key === KEY || key === "analysis" }),
  });
}

export const overviewQuery = queryOptions({
  queryKey: [KEY, "overview"],
  queryFn: () => body(api.GET("/api/v1/reanalysis/overview/")),
  refetchInterval: ({ state }) => (state.data?.queued ? 3 * POLL_MS : 60_000),
});

export const historyQuery = ({ hash }: Analysis) =>
  queryOptions({
    queryKey: [KEY, "history", hash],
    queryFn: () => body(api.GET("/api/v1/analyses/{hash}/reanalysis/", { params: below({ hash }) })),
    refetchInterval: ({ state }) => state.data?.reanalyses[0]?.status === "queued" && POLL_MS,
  });

/** `queued` is part of the key, so that the list follows the queue. */
export const reanalysesQuery = (page: number, changed: boolean, queued: number) =>
  queryOptions({
    queryKey: [KEY, "list", page, changed, queued],
    queryFn: () => body(api.GET("/api/v1/reanalysis/", { params: { query: { page, pagesize: PER_PAGE, changed } } })),
    placeholderData: keepPreviousData,
  });

export const tasksQuery = (query: { page?: number; closed?: boolean; analysis_hash?: string }) =>
  queryOptions({
    queryKey: [KEY, "tasks", query],
    queryFn: () => body(api.GET("/api/v1/reanalysis/tasks/", { params: { query: { ...query, pagesize: PER_PAGE } } })),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => state.data?.results.some((task) => task.reanalysing) === true && POLL_MS,
  });

export const previewsQuery = queryOptions({
  queryKey: [KEY, "previews"],
  queryFn: () => body(api.GET("/api/v1/release_previews/")),
  refetchInterval: ({ state }) => state.data?.some(({ status }) => status === "running") === true && POLL_MS,
});

export const itemsQuery = ({ id, done, status }: Schemas["ReanalysisPreview"], page: number) =>
  queryOptions({
    queryKey: [KEY, "items", id, page, done, status],
    queryFn: () =>
      body(
        api.GET("/api/v1/release_previews/{id}/items/", {
          params: { ...byId(id), query: { page, pagesize: PER_PAGE } },
        }),
      ),
    placeholderData: keepPreviousData,
  });

export const knownCasesQuery = queryOptions({
  queryKey: [KEY, "known"],
  queryFn: () => body(api.GET("/api/v1/revalidation/known_cases/")),
});

export const revalidationsQuery = (page: number) =>
  queryOptions({
    queryKey: [KEY, "revalidations", page],
    queryFn: () => body(api.GET("/api/v1/revalidation/", { params: { query: { page, pagesize: 5 } } })),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => state.data?.results.some(({ waiting }) => waiting > 0) === true && POLL_MS,
  });

export const secondReviewsQuery = queryOptions({
  queryKey: [KEY, "secondReviews"],
  queryFn: () => body(api.GET("/api/v1/second_reviews/")),
});

export const secondReviewQuery = ({ hash }: Analysis) =>
  queryOptions({
    queryKey: [KEY, "secondReview", hash],
    queryFn: () => body(api.GET("/api/v1/analyses/{hash}/second_review/", { params: below({ hash }) })),
    gcTime: 0,
  });
