import { expect, test } from "vitest";
import { formats } from "./format";

const english = formats("en", "UTC");

test.each([
  [0.99498, "0.9950"],
  [0.001, "0.0010"],
  [0.00099, "9.90e-4"],
  [0.000004062, "4.06e-6"],
])("the frequency %s is written %s", (value, text) => {
  expect(english.frequency(value)).toBe(text);
});

test("numbers and times follow the language and the time zone", () => {
  const german = formats("de", "Europe/Berlin");
  expect(german.frequency(0.25)).toBe("0,2500");
  expect(german.time("2026-01-05T23:30:00Z")).toBe("00:30:00");
  expect(english.bytes(1_639_357)).toBe("1.6 MB");
});
