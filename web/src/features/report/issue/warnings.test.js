import { expect, test } from "vitest";
import { warningTexts } from "./warnings";

test("a dialog words the failed limits, and counts the warnings that it leaves out", () => {
  const failed = { code: "quality_limits_failed", params: { failed: "Average depth: 12×" } };
  const pending = Array.from({ length: 10 }, (_, i) => ({ code: "check_pending", params: { variant: `V${i}` } }));
  const texts = warningTexts([failed, ...pending]);
  expect(texts[0]).toContain("Average depth: 12×");
  expect(texts.slice(8)).toEqual(["Further warnings, shown in the builder: 3."]);
  expect(warningTexts(pending.slice(0, 8))).toHaveLength(8);
});
