import { expect, test, vi } from "vitest";
import { ApiError, NO_CONNECTION } from "@/lib/api/problem";
import { isOutage, retrying } from "./retry";

const rule = { retries: 3, pauseMs: 0, applies: isOutage };

test("an outage is retried as often as the rule says", async () => {
  const step = vi.fn().mockRejectedValue(NO_CONNECTION);
  await expect(retrying(rule, step)).rejects.toBe(NO_CONNECTION);
  expect(step).toHaveBeenCalledTimes(4);
});

test("a refusal is not retried", async () => {
  const step = vi.fn().mockRejectedValue(new ApiError(400, { code: "vcf_empty_error", detail: "empty" }));
  await expect(retrying(rule, step)).rejects.toThrow("empty");
  expect(step).toHaveBeenCalledTimes(1);
});

test("aborting ends the pause at once", async () => {
  const controller = new AbortController();
  const waiting = retrying(
    { ...rule, pauseMs: 600_000 },
    () => Promise.reject(NO_CONNECTION),
    controller.signal,
    () => setTimeout(() => controller.abort()),
  );
  await expect(waiting).rejects.toMatchObject({ name: "AbortError" });
});
