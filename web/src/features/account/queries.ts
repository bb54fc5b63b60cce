import { queryOptions } from "@tanstack/react-query";
import { api, body } from "@/lib/api/client";

/** Asking also sets the CSRF cookie, which every form before sign-in needs. */
export const askLoginState = () => body(api.GET("/api/v1/logged_in/"));

export const loginStateQuery = queryOptions({ queryKey: ["loginState"], queryFn: askLoginState, gcTime: 0 });

/** Loads the panel anew at a route, which leaves nothing of the earlier user in its memory. */
export function restartAt(route: string) {
  window.history.replaceState(null, "", `#${route}`);
  window.location.reload();
}

export async function signOut() {
  await api.POST("/api/v1/logout/");
  window.location.replace(import.meta.env.BASE_URL);
}
