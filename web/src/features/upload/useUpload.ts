import { useMutation } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import { useTranslation } from "react-i18next";
import { api, body, type Schemas } from "@/lib/api/client";
import { codeOf } from "@/lib/api/problem";
import { errorText } from "@/lib/i18n";
import { noticeWarning } from "@/lib/notices";
import { type Phase, transfer } from "./transfer";

export interface Item {
  file: File;
  phase: Phase | "waiting" | "completed" | "cancelled" | "failed";
  sent: number;
  error?: string;
}

/** The files of one run and their way to the server, one after another. One that fails does not stop the others. */
export function useUpload() {
  const { t } = useTranslation();
  const [items, setItems] = useState<Item[]>([]);
  // The run exists from its first analysis on. Files that are sent later join it.
  const [made, setMade] = useState<{ uploadId: number; run: Schemas["AnalysisRunName"] }>();
  const controller = useRef(new AbortController());
  useEffect(() => () => controller.current.abort(), []);

  const update = (file: File, change: Partial<Item>) =>
    setItems((all) => all.map((item) => (item.file === file ? { ...item, ...change } : item)));

  async function sendOne(uploadId: number, file: File, signal: AbortSignal) {
    try {
      signal.throwIfAborted();
      await transfer(uploadId, file, {
        signal,
        report: (phase, sent) => update(file, { phase, sent, error: undefined }),
        onAnalysis: ({ run }) => setMade({ uploadId, run }),
      });
      update(file, { phase: "completed" });
    } catch (error) {
      const cause = error instanceof DOMException ? t("upload.unreadable") : errorText(error);
      update(file, signal.aborted ? { phase: "cancelled", error: undefined } : { phase: "failed", error: cause });
      if (codeOf(error) === "not_authenticated") throw error;
    }
  }

  const sending = useMutation({
    meta: { showsErrors: true },
    async mutationFn(request: Schemas["UploadRequest"]) {
      controller.current = new AbortController();
      const { signal } = controller.current;
      const uploadId = made?.uploadId ?? (await body(api.POST("/api/v1/upload/", { body: request }))).id;
      for (const { file, phase } of items) {
        if (phase !== "completed") await sendOne(uploadId, file, signal);
      }
    },
  });

  function add(files: File[]) {
    // A file takes the place of a failed one with its name: that is how a corrected copy arrives.
    const next = items.filter((item) => item.phase !== "failed" || !files.some(({ name }) => name === item.file.name));
    for (const file of files) {
      if (next.some((item) => item.file.name === file.name)) noticeWarning(t("upload.sameName", { name: file.name }));
      else next.push({ file, phase: "waiting", sent: 0 });
    }
    setItems(next);
  }

  return {
    items,
    run: made?.run,
    sending,
    add,
    remove: (file: File) => setItems((all) => all.filter((item) => item.file !== file)),
    cancel: () => controller.current.abort(),
  };
}
