import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { memberValueText } from "@/features/family/words";
import { i18n } from "@/lib/i18n";
import { useFormat } from "@/lib/session";
import { isPercent } from "./conditions";
import { type Filter, type FilterSet, geneSetsQuery } from "./queries";

const plainly = (name: string) => name.replaceAll("_", " ").replace(/^./, (first) => first.toUpperCase());
const textOr = (key: string, otherwise: string): string => i18n.t(key, { defaultValue: "" }) || otherwise;

/** A field that is newer than the panel goes by its name. */
export function fieldTitle(path: string): string {
  const [name = "", part] = path.split(".");
  const title = textOr(`field.${name}`, plainly(name));
  return part ? i18n.t("builder.part", { title, part: textOr(`fieldPart.${part}`, fieldTitle(part)) }) : title;
}

/** A field's tooltip. A name can mean two things in two tables, which the server's own description tells apart. */
export function fieldHint({ name, description }: { name: string; description: string }): string {
  const key = [`fieldHint.${name}`, `eventFieldHint.${name}`].find(
    (each) => i18n.t(each, { lng: "en", defaultValue: "" }) === description.replaceAll("'", "’"),
  );
  return key ? textOr(key, description) : description;
}

/** The sections that word the values of fields, where that is not the field's own name. */
const SECTIONS: Record<string, string> = {
  seq_ontology: "consequence",
  joint_seq_ontology: "consequence",
  flags: "flag",
  genotype_type: "genotype",
  zygosity_by_fraction: "genotype",
  transcript_preference: "preference",
  report_type: "finding",
  change_type: "changeType",
  secondary_rule: "secondaryRule",
  clinvar: "clinvar",
  likely_source: "likelySource",
  source_signs: "sourceSign",
  confidence: "confidence",
  target: "target",
  dismissal: "dismissal.reason",
  evaluation: "evaluation.result",
  label: "label.name",
  segregation: "segregation",
  parental_origin: "parentalOrigin",
  compound: "compound",
  oncogenicity: "oncogenicity",
  cnv_type: "eventType",
  sv_type: "eventType",
  effect: "eventEffect",
  event_flags: "eventFlag",
  repeat_status: "repeatStatus",
  targeted_type: "targetedType",
  form: "fusion.molecule",
  fusion_frame: "fusion.frame",
  caller_confidence: "fusion.confidence",
  frame_source: "fusion.frameSource",
  known_pair: "fusion.standing",
};

export function valueText(path: string, value: string) {
  if (path === "family_genotypes" || path === "family_reads") return memberValueText(value);
  const section = SECTIONS[path.split(".").at(-1) ?? ""];
  if (value === "true" || value === "false") return i18n.t(`builder.${value}`);
  return section ? textOr(`${section}.${value}`, plainly(value)) : value;
}

/** The words for all of a field's values. */
export function valueTexts(field: string): string[] {
  const section = SECTIONS[field];
  return section ? Object.values(i18n.getResource(i18n.language, "translation", section) ?? {}) : [];
}

export const setTitle = ({ key, name }: FilterSet) => (key ? textOr(`builtInFilter.${key}`, name) : name);

/** Names a gene set's version, and says if there is a newer one. */
export function useGeneSetTitle() {
  const { t } = useTranslation();
  const sets = useQuery(geneSetsQuery).data;
  return ({ geneset, geneset_version }: Filter) => {
    const set = sets?.find(({ id }) => id === geneset);
    const version = geneset_version ?? set?.version;
    const name = set?.name ?? t("geneSet.numbered", { id: geneset });
    return t(set && version !== set.version ? "geneSet.older" : "geneSet.versioned", { name, version });
  };
}

const LISTED = 4;

/** Words a filter as a sentence. */
export function useDescribe() {
  const { t } = useTranslation();
  const format = useFormat();
  const geneSetTitle = useGeneSetTitle();
  function condition(c: Filter, path: string) {
    const name = fieldTitle(path);
    const [min, max] = [c.min, c.max].map((bound) =>
      bound === undefined ? "" : (isPercent(path) ? format.exactPercent : format.exact)(bound),
    );
    if (c.known !== undefined) return t(c.known ? "describe.known" : "describe.missing", { name });
    if (c.geneset) return t("describe.geneSet", { set: geneSetTitle(c) });
    if (c.contains) return t("describe.contains", { name, text: c.contains });
    if (!c.in) return t(min && max ? "describe.between" : `describe.${min ? "min" : "max"}`, { name, min, max });
    const listed = c.in.slice(0, LISTED).map((value) => valueText(path, value));
    const values = listed.join(", ");
    return t(c.in.length > LISTED ? "describe.inMany" : "describe.in", { name, values, others: c.in.length - LISTED });
  }
  function describe(filter: Filter, nested = false): string {
    if (filter.not) return t("describe.not", { text: describe(filter.not) });
    if (filter.field) {
      const text = condition(filter, filter.field);
      return filter.drop_unknown ? t("describe.dropUnknown", { text }) : text;
    }
    const parts = filter.all ?? filter.any ?? [];
    const text = parts
      .map((part) => describe(part, parts.length > 1))
      .join(t(filter.any ? "describe.or" : "describe.and"));
    return nested && parts.length > 1 ? `(${text})` : text || t("describe.everything");
  }
  return describe;
}
