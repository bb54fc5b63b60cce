import { SEARCH_NAMES, SEARCHES, type Search } from "@/features/family/searches";
import { allOf, filtersIn, fingerprint, isChangeTypeAlone, partsOf } from "@/features/filter/conditions";
import { geneSetFilter, geneSetValue } from "@/features/filter/draft";
import {
  AMP_TIERS,
  type AmpTier,
  LEVELS,
  type Level,
  ONCOGENICITIES,
  type Oncogenicity,
} from "@/features/oncology/tags";
import type { AddressChanges } from "@/lib/address";
import type { Schemas } from "@/lib/api/client";
import { upperSymbol } from "@/lib/text";
import { CLASSES, type Pathogenicity } from "@/ui/ClassTag";
import type { Filter } from "./queries";
import { TIERS, type Tier } from "./ranking/TierTag";
import { CLINVAR_TERMS, type ClinVarTerm, CONSEQUENCES, type Consequence, FINDING_TYPES } from "./terms";

export const COMPUTED_CLASSES = CLASSES.filter((name) => name !== "N");
export const TOPS = [10, 25, 100, 500];

/** What the user has chosen in the filter bar. Each name is a parameter of the address. */
export interface Choices {
  gene: string[];
  /** A gene set's id and version, as in 3.1. Its genes add to the others. */
  geneset: string;
  effect: Consequence[];
  clinvar: ClinVarTerm[];
  class: Pathogenicity[];
  acmg: Pathogenicity[];
  tier: Tier[];
  onco: Oncogenicity[];
  amp: AmpTier[];
  level: Level[];
  /** The worst rank. */
  top: number | null;
  /** The highest frequency, from 0 to 1. */
  freq: number | null;
  /** Leave out variants whose frequency is unknown. */
  known: boolean;
  marked: boolean;
  /** A search by inheritance. */
  search: Search | "";
  /** The filters that no chip of their own stands for. */
  where: Filter[];
  /** The opening filter is lifted. */
  all: boolean;
  /** What the opening filter asks for. It is no parameter of the address. */
  opening?: Schemas["ReviewOpening"];
}

export const NO_CHOICES: Choices = {
  gene: [],
  geneset: "",
  effect: [],
  clinvar: [],
  class: [],
  acmg: [],
  tier: [],
  onco: [],
  amp: [],
  level: [],
  top: null,
  freq: null,
  known: false,
  marked: false,
  search: "",
  where: [],
  all: true,
};

/** Splits gene symbols as people type and paste them. */
export const genesIn = (text: string) => [...new Set(upperSymbol(text).match(/[^\s,;"']+/g))];

/** Reads a frequency with a decimal point or comma, an exponent or a percent sign. Anything else is null. */
export function frequencyIn(text: string) {
  const [, digits, percent] = /^\s*((?:\d+[.,]?\d*|[.,]\d+)(?:e-?\d+)?)\s*(%?)\s*$/i.exec(text) ?? [];
  const value = Number((Number(digits?.replace(",", ".")) / (percent ? 100 : 1)).toPrecision(12));
  return value <= 1 ? value : null;
}

export function choicesIn(params: URLSearchParams, opening?: Choices["opening"]): Choices {
  const some = <T extends string>(name: string, all: T[]) =>
    all.filter((value) => params.get(name)?.split(",").includes(value));
  return {
    gene: genesIn(params.get("gene") ?? ""),
    geneset: /^[1-9]\d{0,14}(\.\d{1,6})?$/.exec(params.get("geneset") ?? "")?.[0] ?? "",
    effect: some("effect", CONSEQUENCES),
    clinvar: some("clinvar", CLINVAR_TERMS),
    class: some("class", CLASSES),
    acmg: some("acmg", COMPUTED_CLASSES),
    tier: some("tier", TIERS),
    onco: some("onco", ONCOGENICITIES),
    amp: some("amp", AMP_TIERS),
    level: some("level", LEVELS),
    top: TOPS.find((top) => String(top) === params.get("top")) ?? null,
    freq: frequencyIn(params.get("freq") ?? ""),
    known: params.has("known"),
    marked: params.has("marked"),
    search: SEARCH_NAMES.find((name) => name === params.get("search")) ?? "",
    where: filtersIn(params.get("where")),
    all: params.has("all"),
    opening,
  };
}

export function addressOf({ where, ...choices }: Partial<Omit<Choices, "opening">>): AddressChanges {
  const plain = Object.entries(choices).map(([name, value]) => [name, String(value === false ? "" : (value ?? ""))]);
  return { ...Object.fromEntries(plain), ...(where && { where: where.length > 0 ? JSON.stringify(where) : "" }) };
}

export const hasChoices = (params: URLSearchParams) => Object.keys(NO_CHOICES).some((name) => params.has(name));

export const LISTS = {
  effect: "seq_ontology",
  clinvar: "clinvar",
  class: "my_verdict",
  acmg: "acmg",
  tier: "tier",
  onco: "oncogenicity",
  amp: "amp_tier",
  level: "therapy_level",
} as const;

/** The filters that the user has chosen, in the order of the funnel. The opening filter is not among them. */
export function ownFilters(choices: Choices): Filter[] {
  const among = (field: string, values: string[]): Filter[] => (values.length > 0 ? [{ field, in: values }] : []);
  const genes = [...among("genes", choices.gene), ...(choices.geneset ? [geneSetFilter(choices.geneset)] : [])];
  return [
    ...(genes.length > 1 ? [{ any: genes }] : genes),
    ...(choices.freq === null ? [] : [{ field: "public_freq", max: choices.freq, drop_unknown: choices.known }]),
    ...(Object.keys(LISTS) as (keyof typeof LISTS)[]).flatMap((name) => among(LISTS[name], choices[name])),
    ...(choices.top === null ? [] : [{ field: "rank", max: choices.top }]),
    ...among("report_type", choices.marked ? [...FINDING_TYPES] : []),
    ...(choices.search ? [SEARCHES[choices.search]] : []),
    ...choices.where,
  ];
}

/** Those of the user's filters that are in force. */
export function appliedFilters(choices: Choices) {
  const own = ownFilters(choices);
  return isChangeTypeAlone(own) ? [] : own;
}

export const isOpeningOn = ({ opening, all }: Choices) => Boolean(opening?.steps.length) && !all;

export const filterOf = (choices: Choices): Filter =>
  allOf([...(choices.opening && isOpeningOn(choices) ? [choices.opening.filter] : []), ...appliedFilters(choices)]);

/** What a condition would be as a chip's choice, if it is one. */
function guess({ field, in: values = [], max, ...rest }: Filter): Partial<Choices> {
  const list = Object.entries(LISTS).find(([, name]) => name === field)?.[0];
  if (list) return { [list]: values };
  const search = SEARCH_NAMES.find((name) => SEARCHES[name].in.some((value) => values.includes(value)));
  if (search && field === SEARCHES[search].field) return { search };
  if (field === "genes") return rest.geneset ? { geneset: geneSetValue(rest) } : { gene: values };
  if (field === "public_freq") return { freq: max ?? null, known: rest.drop_unknown ?? false };
  return field === "rank" ? { top: max ?? null } : { marked: field === "report_type" };
}

/** The choices that make up a filter: a chip's where that means exactly the same, and otherwise the filter itself. */
export function choicesOf(filter: Filter): Omit<Choices, "all" | "opening"> {
  const { all: _, ...none } = NO_CHOICES;
  let choices = none;
  const prints = (filters: Filter[]) => fingerprint({ all: filters });
  for (const part of partsOf(filter)) {
    const address = Object.entries(addressOf({ ...choices, ...guess(part) })).filter(([, value]) => value);
    const { all, opening: _, ...asChip } = choicesIn(new URLSearchParams(address as string[][]));
    const same = prints(ownFilters({ ...asChip, all })) === prints([...ownFilters({ ...choices, all }), part]);
    choices = same ? asChip : { ...choices, where: [...choices.where, part] };
  }
  return choices;
}
