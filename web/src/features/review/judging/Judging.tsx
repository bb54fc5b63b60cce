import { Button } from "@mantine/core";
import { useWindowEvent } from "@mantine/hooks";
import { useQueryClient } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { flushSync } from "react-dom";
import { useTranslation } from "react-i18next";
import type { Analysis } from "@/features/analysis/queries";
import { asJudged, useJudgements } from "../judgements";
import { detailsQuery, type Variant } from "../queries";
import { DismissDialog, EvaluationDialog, LabelDialog, NoteDialog, VerdictDialog } from "./dialogs";
import { useCanJudge } from "./useCanJudge";

/** The keys, each with the name of its text under judging.key. */
export const JUDGEMENT_KEYS = [
  ["v", "verdict"],
  ["r", "mark"],
  ["d", "dismiss"],
  ["n", "note"],
  ["e", "evaluate"],
  ["l", "label"],
] as const;

const OF_ONE = { verdict: VerdictDialog, evaluate: EvaluationDialog, label: LabelDialog };
const OF_ANY = { note: NoteDialog, dismiss: DismissDialog };

/** Where a key is text, or belongs to something that lies over the table. */
const ELSEWHERE = "input:not([type=checkbox]), textarea, select, [role=dialog], [role=menu]";

interface Props {
  analysis: Analysis;
  /** The hash of the current variant, which may be open without being among the rows. */
  current: string | null | undefined;
  rows: Variant[];
  /** The hashes of the selected rows. */
  selected: string[];
}

/** The judgement keys with their dialogs, and the buttons for a selection. */
export function Judging({ analysis, current, rows, selected }: Props) {
  const { t } = useTranslation();
  const cache = useQueryClient();
  const canEdit = useCanJudge(analysis);
  const { mark } = useJudgements(analysis);
  const [dialog, setDialog] = useState<ReactNode>();
  const common = { analysis, onClose: () => flushSync(() => setDialog(undefined)) };

  function act(action: (typeof JUDGEMENT_KEYS)[number][1]) {
    const drawn =
      rows.find((row) => row.variant_hash === current) ??
      (current ? cache.getQueryData(detailsQuery(analysis, current).queryKey)?.variant : undefined);
    const variant = drawn && asJudged(analysis, drawn);
    if (action === "note" || action === "dismiss") {
      const [Dialog, target] = [OF_ANY[action], selected.length > 0 ? selected : variant];
      if (target) setDialog(<Dialog {...common} target={target} />);
    } else if (variant && action === "mark") {
      void mark(variant, { report_checkbox: !variant.report_type });
    } else if (variant && action !== "mark") {
      const Dialog = OF_ONE[action];
      setDialog(<Dialog {...common} target={variant} />);
    }
  }
  useWindowEvent("keydown", (event) => {
    const [, action] = JUDGEMENT_KEYS.find(([key]) => key === event.key) ?? [];
    if (!action || !canEdit || dialog || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target instanceof Element && event.target.closest(ELSEWHERE)) return;
    event.preventDefault();
    flushSync(() => act(action));
  });

  return (
    <>
      {canEdit && selected.length > 0 && (
        <>
          <Button size="compact-xs" variant="default" aria-keyshortcuts="n" onClick={() => act("note")}>
            {t("note.onSelected")}
          </Button>
          <Button size="compact-xs" variant="default" aria-keyshortcuts="d" onClick={() => act("dismiss")}>
            {t("dismissal.action")}
          </Button>
        </>
      )}
      {dialog}
    </>
  );
}
