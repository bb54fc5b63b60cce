import { queryOptions } from "@tanstack/react-query";
import { useSyncExternalStore } from "react";
import { api, body } from "@/lib/api/client";

// The cookie policy states these names and durations.
const CONSENT = { name: "variantry_consent", days: 365 };
const VISITOR = { name: "variantry_visitor", days: 399 };

export const analyticsQuery = queryOptions({
  queryKey: ["analytics"],
  queryFn: () => body(api.GET("/api/v1/analytics/")),
  staleTime: Infinity,
});

const read = (name: string) => new RegExp(`(?:^|; )${name}=([^;]*)`).exec(document.cookie)?.[1];

function write({ name, days }: typeof CONSENT, value: string) {
  const secure = window.location.protocol === "https:" ? "; Secure" : "";
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is missing over plain HTTP
  document.cookie = `${name}=${value}; Path=/; SameSite=Lax; Max-Age=${value ? days * 86_400 : 0}${secure}`;
}

const listeners = new Set<() => void>();

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

/** Keeps the choice. Only consent makes a visitor's number, and withdrawing it removes that. */
export function chooseConsent(allowed: boolean) {
  const random = [...crypto.getRandomValues(new Uint8Array(8))].map((byte) => byte.toString(16).padStart(2, "0"));
  write(CONSENT, String(allowed));
  write(VISITOR, allowed ? (read(VISITOR.name) ?? random.join("")) : "");
  for (const listener of listeners) listener();
}

/** Whether the user allows analytics, or undefined if they have not chosen. */
export function useConsent() {
  const stored = useSyncExternalStore(subscribe, () => read(CONSENT.name));
  return stored === undefined ? undefined : stored === "true";
}
