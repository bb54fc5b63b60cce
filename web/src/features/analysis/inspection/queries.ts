import { queryOptions, useMutation, useQueryClient } from "@tanstack/react-query";
import { api, body, type Schemas } from "@/lib/api/client";
import { noticeSuccess } from "@/lib/notices";
import type { Tone } from "@/ui/Tag";
import { type Analysis, analysisQuery, below } from "../queries";

export type Inspection = Schemas["AnalysisInspection"];

export const STATE_TONES: Record<Inspection["state"], Tone> = {
  new: "neutral",
  in_review: "accent",
  awaiting_confirmation: "warning",
  diagnosed: "success",
  undiagnosed: "teal",
};

export const STATES = Object.keys(STATE_TONES) as Inspection["state"][];

export const isFinished = ({ state }: Inspection) => state === "diagnosed" || state === "undiagnosed";

export const assigneesQuery = (site_slug?: string) =>
  queryOptions({
    queryKey: ["assignees", site_slug],
    queryFn: () => body(api.GET("/api/v1/assignees/", { params: { query: { site_slug } } })),
  });

export const historyQuery = (analysis: Analysis) =>
  queryOptions({
    queryKey: ["analysis", analysis.hash, "inspection", analysis.inspection?.revision],
    queryFn: () => body(api.GET("/api/v1/analyses/{hash}/inspection_state/", { params: below(analysis) })),
  });

/** A change to the inspection. The page follows, also if it was refused as stale. */
export function useInspection<Input>(analysis: Analysis, success: string, send: (input: Input) => Promise<unknown>) {
  const cache = useQueryClient();
  return useMutation({
    mutationFn: send,
    onSuccess: () => noticeSuccess(success),
    onSettled() {
      void cache.invalidateQueries({ queryKey: ["analyses"] });
      return cache.invalidateQueries({ queryKey: analysisQuery(analysis.hash).queryKey, exact: true });
    },
  });
}
