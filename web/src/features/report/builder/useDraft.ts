import { useQueryClient } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import { useBeforeUnload } from "react-router";
import type { Analysis } from "@/features/analysis/queries";
import { api, body, type Schemas } from "@/lib/api/client";
import { useKeptDraft } from "@/lib/drafts";
import { noticeSaveError } from "@/lib/notices";
import { titled } from "../fields/sections";
import { type Edits, of, startDraft, type Version, versionsQuery } from "../queries";

const PAUSE_MS = 500;

type Changes = Pick<Schemas["ReportChanges"], "lang" | "template" | "kind" | "edits" | "reason">;

export type Draft = ReturnType<typeof useDraft>;

/**
 * A draft as the user has it. Changes are saved after a short pause, one save at a time, and the first starts the
 * draft. They stay on screen until the server has them, and never overwrite a colleague's without a word.
 */
export function useDraft(analysis: Analysis, version: Version | undefined) {
  const cache = useQueryClient();
  const [pending, setPending] = useState<Changes>();
  const [error, setError] = useState<unknown>();
  // What outlives a render: the unsaved changes, the version that they were made on, and the save under way.
  const state = useRef<{ changes?: Changes; base?: Version; saving?: boolean; gone?: boolean; timer?: number }>(
    {},
  ).current;

  function hold(changes: Changes | undefined) {
    state.changes = changes;
    setPending(changes);
    setError(undefined);
  }

  async function save(overwrite = false) {
    const sent = state.changes;
    if (!sent || state.saving) return;
    state.saving = true;
    try {
      const revision = overwrite ? undefined : (state.base?.revision ?? 0);
      const target = state.base ?? (await startDraft(analysis, { kind: sent.kind }));
      const edits = sent.edits && { ...sent.edits, components: sent.edits.components?.map(titled) };
      const saved = await body(
        api.PATCH("/api/v1/report_versions/{report_version_id}/", {
          params: of(target),
          body: { ...sent, edits, revision },
        }),
      );
      const { queryKey } = versionsQuery(analysis);
      await cache.cancelQueries({ queryKey });
      cache.setQueryData(queryKey, (versions = []) => [saved, ...versions.filter(({ id }) => id !== saved.id)]);
      state.base = saved;
      // The cache tells its readers in a task of its own, and until then the old edits would show.
      await new Promise((resolve) => setTimeout(resolve));
      if (state.changes === sent) hold(undefined);
    } catch (cause) {
      if (state.gone) noticeSaveError(cause);
      setError(cause);
    }
    state.saving = false;
    if (state.changes !== sent) void save();
  }

  function change(changes: Changes) {
    if (!state.changes) state.base = version;
    hold({ ...state.changes, ...changes });
    clearTimeout(state.timer);
    state.timer = window.setTimeout(save, changes.edits || changes.reason !== undefined ? PAUSE_MS : 0);
  }

  useKeptDraft(
    `report ${analysis.hash}`,
    () => state.changes && { changes: state.changes, base: state.base },
    ({ changes, base }) => {
      state.base = base;
      hold(changes);
      void save();
    },
  );
  useBeforeUnload((event) => state.changes && event.preventDefault());
  useEffect(() => {
    state.gone = false;
    return () => {
      state.gone = true;
    };
  }, [state]);

  const edits: Edits = pending?.edits ?? version?.edits ?? {};
  return {
    pending,
    error,
    edits,
    reason: pending?.reason ?? version?.reason ?? "",
    change,
    edit: (changes: Edits) => change({ edits: { ...(state.changes?.edits ?? edits), ...changes } }),
    save,
    discard() {
      hold(undefined);
      void cache.invalidateQueries(versionsQuery(analysis));
    },
  };
}
