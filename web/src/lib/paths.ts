import type { Schemas } from "./api/client";

export const runPath = (run: { hash: string }) => `/runs/${run.hash}`;

export const analysisPath = (analysis: Schemas["Analysis"]) =>
  `/analyses/${analysis.sample_type}/${analysis.hash}/${analysis.annotation_tag}`;

export const loginPath = (next: string) => (next === "/" ? "/login" : `/login?${new URLSearchParams({ next })}`);

/** Where to go after signing in. Only a route of the panel will do. */
export function afterLogin(next: string | null) {
  const route = next?.replace(/^#/, "") ?? "";
  return /^\/(?![/\\]|login)/.test(route) ? route : "/";
}

/** Whether a route stays open when the server answers 401. */
export const isPublic = (route: string) =>
  /^\/(variants|(login|setup|password_reminder|password_reset|privacy_notice|cookie_policy)\/?$)/.test(route);
