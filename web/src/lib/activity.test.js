import { expect, test, vi } from "vitest";
import { asActivity, inBackground } from "./activity";

test("an upload is activity for as long as it runs, and polling afterwards is not", async () => {
  vi.useFakeTimers();
  vi.advanceTimersByTime(60_000);
  expect(inBackground()).toBe(true);
  await asActivity(async () => {
    vi.advanceTimersByTime(3_600_000);
    expect(inBackground()).toBe(false);
  });
  expect(inBackground()).toBe(false);
  vi.advanceTimersByTime(60_000);
  expect(inBackground()).toBe(true);
});
