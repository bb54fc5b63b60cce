import { describe, expect, test } from "vitest";
import { LANGUAGES } from "@/lib/i18n";
import sameWords from "./same-words.json";

const files = import.meta.glob("./*/*.json", { eager: true, import: "default" });

const flatten = (texts, prefix = "") =>
  Object.entries(texts).flatMap(([name, text]) =>
    typeof text === "string" ? [[prefix + name, text]] : flatten(text, `${prefix}${name}.`),
  );

const entriesOf = (language) =>
  Object.entries(files).flatMap(([path, texts]) => (path.startsWith(`./${language}/`) ? flatten(texts) : []));

const english = new Map(entriesOf("en"));

const PLURAL = /_(zero|one|two|few|many|other)$/;
const isPlural = (key) =>
  PLURAL.test(key) && ["_one", "_other"].every((form) => english.has(key.replace(PLURAL, form)));

/** The keys that a language needs, with their English: a plural has a key for each of the language's forms. */
function wanted(language) {
  const forms = new Intl.PluralRules(language).resolvedOptions().pluralCategories;
  const inForms = (key) => forms.map((form) => key.replace(PLURAL, `_${form}`));
  return new Map(
    [...english].flatMap(([key, text]) =>
      isPlural(key)
        ? inForms(key).map((form) => [form, english.get(form) ?? english.get(key.replace(PLURAL, "_other"))])
        : [[key, text]],
    ),
  );
}

const PLACEHOLDER = /{{.*?}}|<\/?\w+ ?\/?>/g;
const placeholders = (text) => (text.match(PLACEHOLDER) ?? []).sort().join();

/** Ordinary words only: symbols and names such as VCF, gnomAD and ClinVar are the same everywhere. */
const words = (text) =>
  (text.replace(PLACEHOLDER, " ").match(/\p{L}+/gu) ?? []).filter((word) => /^[A-Z]?[a-z]{2,}$/.test(word));

test.each(LANGUAGES)("%s has each key in one file only, and no blank text", (language) => {
  const seen = new Set();
  const faulty = entriesOf(language).filter(([key, text]) => seen.has(key) || !seen.add(key) || !text.trim());
  expect(faulty).toEqual([]);
});

describe.each(LANGUAGES.filter((language) => language !== "en"))("%s", (language) => {
  const texts = new Map(entriesOf(language));
  const sources = wanted(language);
  const keysWhere = (holds) =>
    [...texts].filter(([key, text]) => sources.has(key) && holds(text, sources.get(key))).map(([key]) => key);

  test("has every key and plural form, and no other", () => {
    expect({
      missing: [...sources.keys()].filter((key) => !texts.has(key)),
      unknown: [...texts.keys()].filter((key) => !sources.has(key)),
    }).toEqual({ missing: [], unknown: [] });
  });

  test("keeps every placeholder", () => {
    expect(keysWhere((text, source) => placeholders(text) !== placeholders(source))).toEqual([]);
  });

  test("leaves no text in English, but for the words in same-words.json", () => {
    const same = new Set(`${sameWords.all} ${sameWords[language]}`.split(" "));
    const untranslated = (text, source) => text === source && words(text).some((word) => !same.has(word.toLowerCase()));
    expect(keysWhere(untranslated)).toEqual([]);
  });
});
