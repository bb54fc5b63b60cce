import type { components } from "./schema";

export type Problem = components["schemas"]["Problem"];

/** A call that the server refused or, with status 0, that did not reach it. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    readonly problem: Problem,
  ) {
    super(problem.detail);
  }
}

export const NO_CONNECTION = new ApiError(0, { code: "no_connection", detail: "" });

/** Reads the body of a refusal. A proxy's own error page is not one of our problems. */
export function problemIn(text: string, status: number): Problem {
  try {
    const problem: Partial<Problem> = JSON.parse(text);
    if (problem.code) return { detail: "", ...problem, code: problem.code };
  } catch {
    // It is not JSON.
  }
  return { code: "unexpected_answer", detail: "", params: { status: String(status) } };
}

export const codeOf = (error: unknown) => (error instanceof ApiError ? error.problem.code : undefined);
export const statusOf = (error: unknown) => (error instanceof ApiError ? error.status : undefined);

/** Whether the server declined on purpose. Its reason then needs no word on what was being done. */
export function isRefusal(error: unknown) {
  const status = statusOf(error) ?? 0;
  return codeOf(error) !== "unexpected_answer" && ((status >= 400 && status < 500) || status === 503);
}
