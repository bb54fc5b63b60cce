import { queryOptions, useQuery, useSuspenseQuery } from "@tanstack/react-query";
import { createContext, use } from "react";
import { useTranslation } from "react-i18next";
import { api, body, type Schemas } from "./api/client";
import { formats } from "./format";
import { i18n } from "./i18n";

export type Permission = Schemas["AccountMe"]["permissions"][number];

export const meQuery = queryOptions({
  queryKey: ["me"],
  queryFn: () => body(api.GET("/api/v1/me/")),
  staleTime: 60_000,
});

export const siteQuery = queryOptions({
  queryKey: ["site"],
  queryFn: () => body(api.GET("/api/v1/site/info/")),
  staleTime: 60_000,
});

// The router loads both before it shows a page that needs sign-in.
export const useMe = () => useSuspenseQuery(meQuery).data;
export const useSite = () => useSuspenseQuery(siteQuery).data;

/** The site on a public page, where nobody may be signed in. */
export const useOptionalSite = () => useQuery({ ...siteQuery, enabled: false }).data;

export const useCan = (permission: Permission) => useMe().permissions.includes(permission);

export const Formats = createContext<ReturnType<typeof formats> | null>(null);

const signedOut: Record<string, ReturnType<typeof formats>> = {};

/** The formats of the user's language and time zone, or the browser's zone for someone who is signed out. */
export function useFormat() {
  const ofUser = use(Formats);
  if (ofUser) return ofUser;
  const format = signedOut[i18n.language] ?? formats(i18n.language, "");
  signedOut[i18n.language] = format;
  return format;
}

/** Words who did something, and when. */
export function useByline() {
  const { t } = useTranslation();
  const format = useFormat();
  return (user: string | null, moment: string) => t("common.byAt", { user, date: format.dateTime(moment) });
}
