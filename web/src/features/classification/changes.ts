import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import type { Analysis } from "@/features/analysis/queries";
import { judgedKey } from "@/features/review/queries";
import { i18n } from "@/lib/i18n";
import { atMost } from "@/lib/limits";
import { noticeSuccess } from "@/lib/notices";

/** A person's change of one code's strength, in the germline or the tumour rules. */
export interface CodeChange {
  code: string;
  strength: string;
  reason?: string;
}

/** Says what keeps a change from being saved. */
export const reasonFault = ({ reason = "" }: CodeChange) =>
  reason.trim() ? atMost(4000)(reason) : i18n.t("calculator.reasonMissing");

/** Sets or drops one code's change, and keeps all in the order of the criteria. */
export const withChange = <Change extends CodeChange>(
  criteria: { code: string }[],
  changes: Change[],
  code: string,
  change: Change | undefined,
) => criteria.flatMap((each) => (each.code === code ? change : changes.find((old) => old.code === each.code)) ?? []);

interface Saved<Change> {
  id: number;
  changes: Change[];
}

interface Options<Change> {
  analysis: Analysis;
  latest: Saved<Change> | undefined;
  /** Stores the changes in place of a saved set, and returns the set that is then the latest. */
  store: (changes: Change[], replaces: number) => Promise<Saved<Change> | undefined>;
  onSaved: () => void;
}

/** The changes in an open calculator, and their saving for the case, with or without a verdict after them. */
export function useCaseChanges<Change extends CodeChange>({ analysis, latest, store, onSaved }: Options<Change>) {
  const cache = useQueryClient();
  // What was saved when the calculator opened, so that a colleague's later changes are not overwritten unseen.
  const [saved, setSaved] = useState(latest);
  const [changes, setChanges] = useState(saved?.changes ?? []);
  const [showFaults, setShowFaults] = useState(false);
  const changed = JSON.stringify(changes) !== JSON.stringify(saved?.changes ?? []);
  const saving = useMutation({
    async mutationFn(judge: (() => Promise<unknown>) | undefined) {
      if (changed) setSaved(await store(changes, saved?.id ?? 0));
      await judge?.();
    },
    onSuccess(_, judge) {
      noticeSuccess(i18n.t(judge ? "calculator.verdictSaved" : "calculator.saved"));
      onSaved();
    },
    onSettled: () => cache.invalidateQueries({ queryKey: judgedKey(analysis) }),
  });
  function save(judge?: () => Promise<unknown>) {
    setShowFaults(true);
    const faulty = changes.find(reasonFault);
    if (faulty) document.querySelector<HTMLElement>(`[data-reason-for=${faulty.code}]`)?.focus();
    else saving.mutate(judge);
  }
  return { changes, setChanges, changed, showFaults, save, saving: saving.isPending };
}
