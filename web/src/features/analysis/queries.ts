import { keepPreviousData, queryOptions } from "@tanstack/react-query";
import { api, body, type Schemas } from "@/lib/api/client";
import type { operations } from "@/lib/api/schema";

export type Analysis = Schemas["Analysis"];
export type Run = Schemas["AnalysisRun"];

export const FAMILIES = ["germline", "somatic"] as const;
export const PAGE_SIZE = 15;
const POLL_MS = 500;

export const isDone = (analysis: Analysis) => analysis.status === "pipeline_completed";
export const hasEnded = (analysis: Analysis) => isDone(analysis) || analysis.status === "failed";
export const isCancelled = (analysis: Analysis) => analysis.failure?.code === "analysis_cancelled_error";
export const isOfReads = ({ sample_type }: Analysis) => sample_type === "germline" || sample_type === "somatic";
export const runningIn = (run: Run) => run.analysis_count - run.done_count - run.failed_count;

/** The parameters of a route below analyses/{hash}/. */
export const below = ({ hash }: { hash: string }) => ({ path: { hash } });

export type ListRequest = NonNullable<operations["listAnalyses"]["parameters"]["query"]>;
type RunsRequest = NonNullable<operations["listRuns"]["parameters"]["query"]>;

/** How often a list of waiting work is read again. */
export const REFRESH_MS = 30_000;

/** The site's analyses, or one run's. They refresh while any is running. */
export const analysesQuery = (query: ListRequest, run?: string) =>
  queryOptions({
    queryKey: ["analyses", run, query],
    queryFn: ({ signal }) =>
      body(
        run
          ? api.GET("/api/v1/runs/{run_id}/analyses/", { params: { path: { run_id: run }, query }, signal })
          : api.GET("/api/v1/analyses/", { params: { query }, signal }),
      ),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => (state.data?.results.every(hasEnded) === false ? POLL_MS : false),
  });

export const analysisQuery = (hash: string) =>
  queryOptions({
    queryKey: ["analysis", hash],
    queryFn: () => body(api.GET("/api/v1/analyses/{hash}/", { params: below({ hash }) })),
    refetchInterval: ({ state }) => (state.data && !hasEnded(state.data) ? POLL_MS : false),
  });

export const metadataQuery = ({ hash, annotation_tag, status }: Analysis) =>
  queryOptions({
    queryKey: ["analysis", hash, "metadata", annotation_tag, status],
    queryFn: () =>
      body(api.GET("/api/v1/analyses/{hash}/metadata/", { params: { ...below({ hash }), query: { annotation_tag } } })),
    placeholderData: keepPreviousData,
  });

/** The steps of a cancelled analysis take a moment to stop, so it refreshes until they have. */
export const pipelineQuery = (analysis: Analysis) =>
  queryOptions({
    queryKey: ["analysis", analysis.hash, "pipeline", analysis.status],
    queryFn: () => body(api.GET("/api/v1/analyses/{hash}/pipeline/", { params: below(analysis) })),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) =>
      !hasEnded(analysis) || state.data?.steps.some((step) => ["queued", "running"].includes(step.state))
        ? 2 * POLL_MS
        : false,
  });

export const runsQuery = (query: RunsRequest) =>
  queryOptions({
    queryKey: ["runs", query],
    queryFn: ({ signal }) => body(api.GET("/api/v1/runs/", { params: { query }, signal })),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => (state.data?.results.some(runningIn) ? POLL_MS : false),
  });

export const runQuery = (hash: string) =>
  queryOptions({
    queryKey: ["run", hash],
    queryFn: () => body(api.GET("/api/v1/runs/{run_id}/", { params: { path: { run_id: hash } } })),
  });
