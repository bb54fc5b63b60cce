import { expect, test } from "vitest";
import { contains, upperSymbol } from "./text";

test.each(["IŞIK İPEK", "ışık ipek", "işik ıpek", "Işık I\u0307pek"])("%s finds its other spellings", (search) => {
  for (const text of ["IŞIK İPEK", "ışık ipek"]) expect(contains(`Dr ${text}`, search)).toBe(true);
  expect(contains("Işık Apek", search)).toBe(false);
});

test("a Turkish keyboard types the same gene symbols", () => {
  expect(["kit", "kıt", "KİT"].map(upperSymbol)).toEqual(["KIT", "KIT", "KIT"]);
});
