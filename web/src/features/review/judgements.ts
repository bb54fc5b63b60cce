import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { type Analysis, below } from "@/features/analysis/queries";
import { api, type Schemas } from "@/lib/api/client";
import { judgedKey, subject } from "./queries";

type Class = Schemas["ReviewNewVerdict"]["pathogenicity"];
type Mark = Omit<Schemas["ReviewNewMark"], "variant_hash">;

/** A variant's judgements go out in order. Each refreshes all that shows it, also if it was refused as stale. */
function useJudgement<Input>(analysis: Analysis, hash: string, kind: string, send: (input: Input) => Promise<unknown>) {
  const cache = useQueryClient();
  return useMutation({
    mutationKey: [kind, hash],
    scope: { id: hash },
    mutationFn: send,
    onSettled: () => cache.invalidateQueries({ queryKey: judgedKey(analysis) }),
  });
}

export const useNote = (analysis: Analysis, hash: string) =>
  useJudgement(analysis, hash, "note", (note: string) =>
    api.POST("/api/v1/analyses/{hash}/variant_note/", {
      params: below(analysis),
      body: { ...subject(analysis, hash), note },
    }),
  );

export const useVerdict = (analysis: Analysis, hash: string) =>
  useJudgement(analysis, hash, "verdict", (pathogenicity: Class) =>
    api.POST("/api/v1/analyses/{hash}/pathogenicity/", {
      params: below(analysis),
      body: { ...subject(analysis, hash), pathogenicity },
    }),
  );

/** Marking confirms a class: the one shown, or the one that the user has just chosen and that is still on its way. */
export function useMark(analysis: Analysis, hash: string, stored: boolean, shownClass: string | null | undefined) {
  const mutations = useQueryClient().getMutationCache();
  const [wanted, setWanted] = useState<boolean>();
  const mark = useJudgement(analysis, hash, "mark", (change: Mark) =>
    api.POST("/api/v1/analyses/{hash}/report_checkbox/", {
      params: below(analysis),
      body: { ...subject(analysis, hash), ...change },
    }),
  );
  function save(change: Mark) {
    const chosen = mutations.findAll({ mutationKey: ["verdict", hash], status: "pending" }).at(-1)?.state.variables;
    setWanted(change.report_checkbox);
    mark.mutate(
      { ...change, pathogenicity: String(chosen ?? shownClass ?? "") },
      { onSettled: () => setWanted(undefined) },
    );
  }
  return { marked: wanted ?? stored, saving: mark.isPending, save };
}
