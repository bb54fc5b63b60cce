import { Gunzip } from "fflate";
import { ApiError } from "@/lib/api/problem";

/** Small, since a chunk can expand a thousand times before anything can stop it. */
const CHUNK = 16 << 10;
/** The most of a file's start that is looked at. */
const MAX_HEAD = 30 << 20;
const RECORDS = 200;
const READS = 100;
const [LINE_FEED, HASH] = [10, 35];

const refusal = (code: string, line = 1) => new ApiError(400, { code, detail: "", params: { line: String(line) } });

export async function isGzip(file: Blob) {
  const [first, second] = new Uint8Array(await file.slice(0, 2).arrayBuffer());
  return first === 0x1f && second === 0x8b;
}

/**
 * Returns a file's lines up to the count-th that is not a # line, through as many gzip members as that takes: the
 * browser's own decoder stops after the first. `whole` is false if the limit came first.
 */
export async function firstLines(file: File, count: number) {
  if (file.size === 0) throw refusal("vcf_empty_error");
  const compressed = await isGzip(file);
  if (!compressed && /\.gz$/i.test(file.name)) throw refusal("vcf_not_gzip_error");
  const pieces: Uint8Array<ArrayBuffer>[] = [];
  let [size, lines, found, first] = [0, 0, 0, -1];
  function take(bytes: Uint8Array) {
    let end = 0;
    for (; end < bytes.length && found < count && size + end < MAX_HEAD; end++) {
      if (first < 0) first = bytes[end] ?? 0;
      if (bytes[end] !== LINE_FEED) continue;
      if (first !== HASH) found++;
      [lines, first] = [lines + 1, -1];
    }
    pieces.push(new Uint8Array(bytes.subarray(0, end)));
    size += end;
  }
  const gunzip = new Gunzip(take);
  for (let at = 0; at < file.size && found < count && size < MAX_HEAD; at += CHUNK) {
    const chunk = new Uint8Array(await file.slice(at, at + CHUNK).arrayBuffer());
    try {
      if (compressed) gunzip.push(chunk);
      else take(chunk);
    } catch {
      if (found < count) throw refusal("vcf_corrupt_gzip_error", lines + 1);
    }
  }
  const [text, whole] = [new Blob(pieces), size < MAX_HEAD];
  // A header that stops within a line would otherwise be blamed for what it lacks.
  if (whole && found === 0 && (await text.text()).split("\n").at(-1)?.startsWith("##"))
    throw refusal("vcf_cut_short_error", lines + 1);
  // An empty gzip member ends in a checksum and a length of 0.
  if (size === 0 && new Uint8Array(await file.slice(-8).arrayBuffer()).some(Boolean))
    throw refusal("vcf_cut_short_error");
  return { text, whole };
}

/** A caller's header and first records. */
export const callsHead = (file: File) => firstLines(file, RECORDS);

/** The first reads' names, without what tells one mate from the other. */
export async function readNames(file: File) {
  const { text } = await firstLines(file, 4 * READS);
  const lines = (await text.text()).split(/\r?\n/, 4 * READS);
  const names: string[] = [];
  for (let at = 0; at === 0 || at + 3 < lines.length; at += 4) {
    const [name = "", , plus = ""] = lines.slice(at, at + 3);
    if (name === "" && at > 0) break;
    if (!name.startsWith("@") || !plus.startsWith("+")) throw refusal("fastq_format_error", at + 1);
    names.push((name.split(/\s/)[0] ?? "").replace(/\/[123]$/, ""));
  }
  return names;
}

/** The read archives can number the ends, as in SRR1.7.1 and SRR1.7.2. */
export const matesAgree = (first: string[], second: string[]) =>
  first.slice(0, second.length).every((name, i) => second[i] === name || second[i] === name.replace(/\.1$/, ".2"));
