import { api, body, type Schemas } from "@/lib/api/client";
import { codeOf } from "@/lib/api/problem";
import { contentMd5, putPart } from "./part";
import { isOutage, type RetryRule, retrying } from "./retry";

export type Phase = "compressing" | "checksum" | "sending" | "retrying" | "finalizing" | "checking";

interface Transfer {
  signal: AbortSignal;
  /** Told each phase, with the share of the file that has been sent, from 0 to 1. */
  report: (phase: Phase, sent: number) => void;
  onAnalysis: (analysis: Schemas["Analysis"]) => void;
}

const DAMAGED_ON_THE_WAY = ["bad_digest_error", "part_size_error", "part_address_error"];
const SEND: RetryRule = {
  retries: 300,
  pauseMs: 3000,
  applies: (error) => isOutage(error) || DAMAGED_ON_THE_WAY.includes(codeOf(error) ?? ""),
};
const CANCEL: RetryRule = { retries: 3, pauseMs: 500, applies: isOutage };

/** The server takes compressed files only, so a plain VCF is compressed on the way. */
async function compressed(file: File, signal: AbortSignal) {
  if (!/\.g?vcf$/i.test(file.name)) return file;
  const [first, second] = new Uint8Array(await file.slice(0, 2).arrayBuffer());
  const isGzip = first === 0x1f && second === 0x8b; // some downloads lose the ending and nothing else
  const content = isGzip
    ? file
    : await new Response(file.stream().pipeThrough(new CompressionStream("gzip"), { signal })).blob();
  return new File([content], `${file.name}.gz`);
}

async function sendParts(object: Schemas["UploadStorageObject"], file: File, { signal, report }: Transfer) {
  const params = { path: { id: object.id } };
  const parts: Schemas["UploadSentPart"][] = [];
  for (let part_number = 1; part_number <= object.part_count; part_number++) {
    const start = (part_number - 1) * object.part_size;
    const progress = (phase: Phase, bytes = 0) => report(phase, Math.min(1, (start + bytes) / file.size));
    if (part_number === 1) progress("checksum");
    const content = new Uint8Array(await file.slice(start, start + object.part_size).arrayBuffer());
    const checksum = await contentMd5(content);
    const send = async () => {
      const [address] = await body(
        api.POST("/api/v1/storage_objects/{id}/multipart_urls/", {
          params,
          body: { part_numbers: [part_number] },
          signal,
        }),
      );
      if (!address) throw new Error("The server gave no address for the part");
      return putPart({
        url: address.url,
        content,
        checksum,
        signal,
        onProgress: (bytes) => progress("sending", bytes),
      });
    };
    parts.push({ part_number, etag: await retrying(SEND, send, signal, () => progress("retrying")) });
  }
  return parts;
}

/** Takes a file from the disk to an analysis of each of its samples. If it fails, the server drops what has arrived. */
export async function transfer(uploadId: number, chosen: File, options: Transfer) {
  const { signal, report, onAnalysis } = options;
  report("compressing", 0);
  const file = await compressed(chosen, signal);
  const object = await body(
    api.POST("/api/v1/storage_objects/", { body: { upload_id: uploadId, file_name: file.name, size: file.size } }),
  );
  const params = { path: { id: object.id } };
  function step<T>(phase: Phase, call: () => Promise<{ data?: T }>, abort?: AbortSignal) {
    const attempt = () => {
      report(phase, 1);
      return body(call());
    };
    return retrying(SEND, attempt, abort, () => report("retrying", 1));
  }

  try {
    const parts = await sendParts(object, file, options);
    await step(
      "finalizing",
      () => api.PUT("/api/v1/storage_objects/{id}/completion/", { params, body: { parts }, signal }),
      signal,
    );
    const sequences = await step(
      "checking",
      () => api.POST("/api/v1/sequence/", { body: { storage_object_id: object.id }, signal }),
      signal,
    );
    // From here on a cancellation would leave some of the file's samples out, so it is too late for one.
    for (const { id } of sequences) {
      onAnalysis(await step("checking", () => api.POST("/api/v1/sma/", { body: { sequence_id: id } })));
    }
  } catch (error) {
    // The first failure is the one to tell. A refused file is gone already.
    await retrying(CANCEL, () => api.DELETE("/api/v1/storage_objects/{id}/", { params })).catch(() => undefined);
    throw error;
  }
}
