import { expect, test } from "vitest";
import { variantSearch } from "./queries";

test("a link opens a variant in its own table, whose parameters bear the table's name", () => {
  expect(variantSearch({ variant_hash: "a1" })).toBe("variant=a1");
  expect(variantSearch({ variant_hash: "a1", form: "cnv" })).toBe("tab=cnv&cnv.variant=a1");
});
