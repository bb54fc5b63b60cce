import { expect, onTestFinished, test } from "vitest";
import { i18n } from "@/lib/i18n";
import { fingerprint } from "./conditions";
import { draftOf, faultOf, filterOfDraft, newCondition, numberIn } from "./draft";

test("a filter that is opened and saved stays the same", () => {
  const filter = {
    all: [
      { field: "fraction", min: 0.07, max: 0.57, drop_unknown: true },
      { not: { any: [{ field: "dbsnp", known: false }, { not: { field: "hgvsc", contains: "del" } }] } },
      { field: "genes", geneset: 3, geneset_version: 2 },
      { field: "public_freq", max: 1e-7 },
      { field: "clinvar", in: ["benign"] },
    ],
  };
  expect(fingerprint(filterOfDraft(draftOf(filter)))).toBe(fingerprint(filter));
});

test("a number is read with either decimal mark, and refused where that is in doubt", () => {
  expect(["0,001", " 2.5", "1e-4", "32,340,300", ""].map(numberIn)).toEqual([0.001, 2.5, 1e-4, 32340300, undefined]);
  expect(["1,000", "ten", "0x10", "1e999"].map(numberIn)).toEqual([NaN, NaN, NaN, NaN]);
});

test("in German the comma is the decimal mark, and a point may group", async () => {
  await i18n.changeLanguage("de");
  onTestFinished(() => i18n.changeLanguage("en"));
  expect(["1,234", "0.001", "32.340.300", "1.000", "1.234,5"].map(numberIn)).toEqual([
    1.234,
    0.001,
    32340300,
    NaN,
    NaN,
  ]);
  expect(draftOf({ field: "qual", min: 1.234 }).min).toBe("1,234");
});

const fraction = { name: "fraction", kind: "number", min: 0, max: 1 };
const depth = { name: "depth", kind: "integer", min: 0 };

test.each([
  [fraction, "20", "100", undefined],
  [fraction, "", "101", "range"],
  [fraction, "50", "50", "order"],
  [fraction, "19", "", "belowCalling"],
  [{ name: "public_freq", kind: "number", min: 0, max: 1 }, "", "5", "range"],
  [depth, "7", "7", undefined],
  [depth, "1.5", "", "whole"],
  [depth, "-1", "", "least"],
  [depth, "", "", "empty"],
])("%o from %j to %j has the fault %s", (field, min, max, code) => {
  expect(faultOf({ ...newCondition(field), min, max }, field, 20)?.code).toBe(code);
});
