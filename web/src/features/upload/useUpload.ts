import { useMutation } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import { asActivity } from "@/lib/activity";
import { api, body, type Schemas } from "@/lib/api/client";
import { ApiError, codeOf } from "@/lib/api/problem";
import { errorText } from "@/lib/i18n";
import { assignmentsOf, type Row } from "./plan";
import { deleteUpload, getUpload } from "./queries";
import { inParallel, isOutage, pause, retrying } from "./retry";
import { announce, CANCEL, compressed, drop, type FileProgress, SEND, type Stored, transfer } from "./transfer";

const FILES_AT_ONCE = 2;
const POLL_MS = 1000;

interface Order {
  request: Schemas["UploadRequest"];
  rows: Row[];
  cases: Schemas["AnalysisCase"][];
  bucket?: { bucket_name: string; base_path: string };
}

/** Sends a run. Either every file passes and the run is made, or the good files wait on the server for another start. */
export function useUpload(resumedId: number | undefined) {
  const [progress, setProgress] = useState<Map<File, FileProgress>>(new Map());
  const [step, setStep] = useState<"starting" | "sending" | "finalizing" | "cancelling">("starting");
  const made = useRef<{ id: number; request: string }>(undefined);
  const passed = useRef(new WeakMap<File, Stored>());
  const controller = useRef(new AbortController());
  useEffect(() => () => controller.current.abort(), []);

  const reporter = (file: File) => (change: FileProgress) =>
    setProgress((all) => new Map(all).set(file, { ...all.get(file), error: undefined, ...change }));
  const discard = (id: number) => retrying(CANCEL, () => deleteUpload(id));

  /** An upload's choices are fixed, so other choices make another upload. */
  async function open(request: Order["request"]) {
    if (resumedId !== undefined) return resumedId;
    if (made.current?.request === JSON.stringify(request)) return made.current.id;
    const { id } = await body(api.POST("/api/v1/upload/", { body: request }));
    if (made.current) await discard(made.current.id).catch(() => undefined); // the server also clears abandoned ones
    made.current = { id, request: JSON.stringify(request) };
    return id;
  }

  /** Returns the files that passed. One that fails does not stop the others. */
  async function sendFiles(id: number, rows: Row[], signal: AbortSignal) {
    const { files } = await getUpload(id, signal);
    const held = new Map(files.map((object) => [object.file_name, object]));
    const sent = new Map<Row, Stored>();
    const queue: { row: Row; object: Stored; content: File }[] = [];
    const guarded = (row: Row, step: () => Promise<void>) =>
      step().catch((error) => {
        if (!signal.aborted) reporter(row.file)({ phase: "failed", error: errorText(error) });
        if (signal.aborted || isOutage(error) || codeOf(error) === "not_authenticated") throw error;
      });

    // All are announced first, so that after a reload the server can say which files the run has.
    for (const row of rows) {
      await guarded(row, async () => {
        const report = reporter(row.file);
        report({ phase: "compressing", sent: 0 });
        const content = await compressed(row.file, signal);
        let object = held.get(content.name);
        held.delete(content.name);
        if (object && object.id === passed.current.get(row.file)?.id) {
          sent.set(row, object);
          return report({ phase: "completed", sent: 1 });
        }
        if (object && object.size !== content.size) object = await drop(object).then(() => undefined);
        queue.push({ row, content, object: object ?? (await announce(id, content, row.role, { signal, report })) });
        report({ phase: "waiting" });
      });
    }
    for (const removed of held.values()) await drop(removed);
    await inParallel(queue, FILES_AT_ONCE, ({ row, object, content }) =>
      guarded(row, async () => {
        const checked = await transfer(object, content, { signal, report: reporter(row.file) });
        passed.current.set(row.file, checked);
        sent.set(row, checked);
        reporter(row.file)({ phase: "completed" });
      }),
    );
    return sent;
  }

  async function follow(id: number, signal: AbortSignal) {
    for (;;) {
      const { run_hash, import_state, import_failure } = await retrying(SEND, () => getUpload(id, signal), signal);
      if (import_state === "done" && run_hash) return { hash: run_hash };
      if (import_failure) throw new ApiError(400, import_failure);
      await pause(POLL_MS, signal);
    }
  }

  async function send(id: number, { rows, cases, bucket }: Order, signal: AbortSignal) {
    const params = { path: { id } };
    if (bucket) {
      await api.POST("/api/v1/upload/{id}/bucket_import/", { params, body: { ...bucket, cases }, signal });
      return follow(id, signal);
    }
    const sent = await sendFiles(id, rows, signal);
    if (sent.size < rows.length) return undefined;
    const files = [...sent].flatMap(([row, object]) => assignmentsOf(row, object));
    const submit = () => body(api.POST("/api/v1/upload/{id}/analyses/", { params, body: { files, cases } }));
    setStep("finalizing");
    return (await retrying(SEND, submit, signal))[0]?.run;
  }

  const sending = useMutation({
    meta: { showsErrors: true },
    async mutationFn(order: Order) {
      controller.current = new AbortController();
      const { signal } = controller.current;
      setStep("starting");
      const id = await open(order.request);
      setStep("sending");
      try {
        return { run: await asActivity(() => send(id, order, signal)), cancelled: false };
      } catch (error) {
        if (signal.reason !== "cancelled") {
          const rest = (each: FileProgress): FileProgress =>
            each.error || each.phase === "completed" ? each : { phase: "waiting" };
          setProgress((all) => new Map([...all].map(([file, each]) => [file, rest(each)])));
          throw error;
        }
        setStep("cancelling");
        await discard(id).finally(() => {
          made.current = undefined;
          setProgress(new Map(order.rows.map(({ file }) => [file, { phase: "cancelled" }])));
        });
        return { run: undefined, cancelled: true };
      }
    },
  });

  // The server may make the run whatever becomes of the last request, so it is then too late to cancel.
  const committed = sending.isPending && step === "finalizing";
  return { progress, sending, step, committed, cancel: () => controller.current.abort("cancelled") };
}
