import { decimalMark } from "@/lib/format";
import { asTyped, i18n } from "@/lib/i18n";
import { isNumeric, isPercent } from "./conditions";
import type { FieldInfo, Filter } from "./queries";

export type Test = "in" | "range" | "contains" | "known" | "geneset";

/** A condition as it is being typed. */
export interface Condition {
  key: number;
  not: boolean;
  field: string;
  test: Test;
  values: string[];
  min: string;
  max: string;
  text: string;
  /** A gene set's id and version, as in 3.1. */
  geneSet: string;
  dropUnknown: boolean;
}

export interface Group {
  key: number;
  not: boolean;
  any: boolean;
  parts: Draft[];
}

export type Draft = Condition | Group;

let keys = 0;

export function testsOf(field: FieldInfo): Test[] {
  if (field.kind === "records") return ["known"];
  if (isNumeric(field)) return ["range", "known"];
  if (field.choices || field.kind === "boolean") return ["in", "known"];
  return field.name === "genes" ? ["in", "geneset", "contains", "known"] : ["in", "contains", "known"];
}

export const newCondition = (field?: FieldInfo): Condition => ({
  key: ++keys,
  not: false,
  field: field?.name ?? "",
  test: (field && testsOf(field)[0]) ?? "in",
  values: [],
  min: "",
  max: "",
  text: "",
  geneSet: "",
  dropUnknown: false,
});

export const newGroup = (any: boolean, parts: Draft[]): Group => ({ key: ++keys, not: false, any, parts });

const scaled = (value: number, by: number) => Number((value * by).toPrecision(12));

export const geneSetValue = ({ geneset, geneset_version }: Filter) =>
  geneset ? [geneset, geneset_version].filter(Boolean).join(".") : "";

export function geneSetFilter(value: string): Filter {
  const [geneset, geneset_version] = value.split(".").map(Number);
  return { field: "genes", geneset, geneset_version };
}

export function draftOf(filter: Filter): Draft {
  if (filter.not) {
    const inner = draftOf(filter.not);
    return { ...inner, not: !inner.not };
  }
  const { field } = filter;
  if (!field) return newGroup(Boolean(filter.any), (filter.all ?? filter.any ?? []).map(draftOf));
  const typed = (bound?: number) => (bound === undefined ? "" : asTyped(scaled(bound, isPercent(field) ? 100 : 1)));
  const tests = { known: filter.known, in: filter.in, contains: filter.contains, geneset: filter.geneset };
  return {
    ...newCondition(),
    field,
    test: (["known", "in", "contains", "geneset"] as const).find((test) => tests[test] !== undefined) ?? "range",
    not: filter.known === false,
    values: filter.in ?? [],
    min: typed(filter.min),
    max: typed(filter.max),
    text: filter.contains ?? "",
    geneSet: geneSetValue(filter),
    dropUnknown: filter.drop_unknown ?? false,
  };
}

/**
 * Reads a number with a decimal point or comma. The language's own grouping, 1,000 in English and 1.000 in German, could
 * be either of two, and is NaN like any other text.
 */
export function numberIn(text: string) {
  const trimmed = text.trim();
  if (trimmed === "") return undefined;
  if (/^-?[1-9]\d{0,2}([.,])\d{3}(\1\d{3})+$/.test(trimmed)) return Number(trimmed.replace(/[.,]/g, ""));
  const inDoubt = /^-?[1-9]\d{0,2}[.,]\d{3}$/.test(trimmed) && !trimmed.includes(decimalMark(i18n.language));
  const plain = /^-?(\d+[.,]?\d*|[.,]\d+)(e-?\d+)?$/i.test(trimmed) && !inDoubt;
  const number = plain ? Number(trimmed.replace(",", ".")) : Number.NaN;
  return Number.isFinite(number) ? number : Number.NaN;
}

export interface Fault {
  code: "empty" | "number" | "whole" | "range" | "least" | "order" | "belowCalling";
  least?: number;
  most?: number;
}

/** callingPercent is the least allele fraction that the analysis passes. */
export function faultOf(c: Condition, field: FieldInfo, callingPercent = 0): Fault | undefined {
  const given = { in: c.values.length > 0, contains: c.text.trim(), geneset: c.geneSet, known: true };
  if (c.test !== "range") return given[c.test] ? undefined : { code: "empty" };
  const [min, max] = [numberIn(c.min), numberIn(c.max)];
  const bounds = [min, max].filter((bound) => bound !== undefined);
  const [least, most] = isPercent(field.name) ? [0, 100] : [field.min, field.max];
  if (bounds.length === 0) return { code: "empty" };
  if (bounds.some(Number.isNaN)) return { code: "number" };
  if (field.kind === "integer" && !bounds.every(Number.isInteger)) return { code: "whole" };
  if (bounds.some((bound) => bound < (least ?? bound) || bound > (most ?? bound)))
    return { code: most === undefined ? "least" : "range", least, most };
  if (min !== undefined && max !== undefined && (min > max || (min === max && field.name.endsWith("fraction"))))
    return { code: "order" };
  if (field.name === "fraction" && min !== undefined && min < callingPercent)
    return { code: "belowCalling", least: callingPercent };
  return undefined;
}

export const conditionsOf = (draft: Draft): Condition[] =>
  "parts" in draft ? draft.parts.flatMap(conditionsOf) : [draft];

function testOf(c: Condition): Filter {
  const bound = (text: string) => {
    const number = numberIn(text);
    return number === undefined ? undefined : scaled(number, isPercent(c.field) ? 0.01 : 1);
  };
  if (c.test === "known") return { known: !c.not };
  if (c.test === "geneset") return geneSetFilter(c.geneSet);
  const tests = {
    in: { in: c.values },
    contains: { contains: c.text.trim() },
    range: { min: bound(c.min), max: bound(c.max) },
  };
  return { ...tests[c.test], drop_unknown: c.dropUnknown || undefined };
}

/** The filter of a draft without faults. Rows without a field, and empty groups, are left out. */
export function filterOfDraft(draft: Draft): Filter | undefined {
  if (!("parts" in draft)) {
    const condition = { field: draft.field, ...testOf(draft) };
    if (!draft.field) return undefined;
    return draft.not && draft.test !== "known" ? { not: condition } : condition;
  }
  const parts = draft.parts.flatMap((part) => filterOfDraft(part) ?? []);
  const group = parts.length > 1 ? { [draft.any ? "any" : "all"]: parts } : parts[0];
  return group && draft.not ? { not: group } : group;
}
