import type { Schemas } from "@/lib/api/client";
import { asTyped, i18n, problemText } from "@/lib/i18n";

export const THRESHOLDS = [
  "minimum_coverage_filter",
  "secondary_coverage_filter",
  "freebayes_threshold",
  "somatic_freebayes_threshold",
  "homozygosity_threshold",
  "alternate_alele_ratio_filter",
  "sbmfilter",
  "gene_coverage_depth_0",
  "gene_coverage_depth_1",
  "read_end_masking",
  "mismatch_read_filter",
] as const;
export const FILTER_LIMITS = ["max_allele_frequency", "loeuf_threshold", "clinvar_min_star"] as const;

export type NumberName = (typeof THRESHOLDS)[number] | (typeof FILTER_LIMITS)[number];

/** Parameters as they are typed: a number that is not finished is still text. */
export type Draft = Partial<Record<NumberName, number | string>> & { require_both_strands?: boolean };
export type Errors = Partial<Record<NumberName, string>>;

const WHOLE = /coverage|masking|star/;
const GERMLINE_FLOOR = 20;

/** The server's rules, so that a mistake shows at its field. `sensitive` lifts the floor under the alternate fraction. */
export function errorsIn(draft: Draft, ranges: Schemas["UploadOptions"]["ranges"], sensitive: boolean) {
  const errors: Errors = {};
  const value = (name: NumberName) => (draft[name] === "" ? Number.NaN : Number(draft[name]));
  const refuse = (name: NumberName, code: string) => {
    errors[name] ??= problemText({ code, detail: "", params: { min: String(GERMLINE_FLOOR) } });
  };
  for (const name of [...THRESHOLDS, ...FILTER_LIMITS.filter((limit) => draft[limit] !== "")]) {
    const [range, whole] = [ranges[name], WHOLE.test(name)];
    if (draft[name] === undefined || !range) continue;
    // The input takes either mark for the decimal one, so 1.000 must not pass as 1.
    if (!(value(name) >= range.min && value(name) <= range.max) || (whole && !/^\d+$/.test(String(draft[name]))))
      errors[name] = i18n.t(whole ? "parameter.wholeRange" : "parameter.range", {
        min: asTyped(range.min),
        max: asTyped(range.max),
      });
  }
  if (value("minimum_coverage_filter") >= value("secondary_coverage_filter"))
    refuse("minimum_coverage_filter", "coverage_thresholds_error");
  if (value("homozygosity_threshold") > 0 && value("homozygosity_threshold") <= value("freebayes_threshold"))
    refuse("homozygosity_threshold", "homozygosity_threshold_error");
  if (!sensitive && value("freebayes_threshold") < GERMLINE_FLOOR)
    refuse("freebayes_threshold", "germline_fraction_error");
  return errors;
}

/** The numbers of a draft that has no errors. */
export function numbersOf(draft: Draft) {
  const numbers: Partial<Record<NumberName, number>> = {};
  for (const name of [...THRESHOLDS, ...FILTER_LIMITS])
    if (name in draft) numbers[name] = draft[name] === "" ? undefined : Number(draft[name]);
  return numbers;
}

/** These act only where the variants are called from reads. */
export const isForReads = (name: NumberName) => name === "read_end_masking" || name === "mismatch_read_filter";
