import createClient from "openapi-fetch";
import { inBackground } from "../activity";
import { ApiError, NO_CONNECTION, problemIn } from "./problem";
import type { components, paths } from "./schema";

export type Schemas = components["schemas"];

function csrfToken() {
  return /(?:^|; )csrftoken=([^;]*)/.exec(document.cookie)?.[1] ?? "";
}

/** The API. A call that fails throws an ApiError. */
export const api = createClient<paths>();

api.use({
  onRequest({ request }) {
    if (request.method !== "GET") request.headers.set("X-CSRFToken", csrfToken());
    if (inBackground()) request.headers.set("X-Background", "1");
    return request;
  },
  async onResponse({ response }) {
    if (!response.ok) throw new ApiError(response.status, problemIn(await response.text(), response.status));
  },
  onError: ({ request }) => (request.signal.aborted ? undefined : NO_CONNECTION),
});

/** Returns the body of a call's answer. */
export async function body<T>(call: Promise<{ data?: T }>): Promise<T> {
  const { data } = await call;
  if (data === undefined) throw new Error("The answer has no body");
  return data;
}
