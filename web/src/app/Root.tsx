import { useDocumentTitle } from "@mantine/hooks";
import { useTranslation } from "react-i18next";
import { Outlet, useMatches, useNavigation } from "react-router";
import { Analytics } from "@/features/policy/Consent";
import type en from "@/locales/en";
import classes from "./Shell.module.css";

/** What a route keeps as its handle. */
export type RouteTitle = keyof typeof en.route;

export function Root() {
  const { t } = useTranslation();
  const title = useMatches().at(-1)?.handle as RouteTitle | undefined;
  useDocumentTitle(title ? `${t("product")} - ${t(`route.${title}`)}` : t("product"));
  return (
    <>
      {useNavigation().state === "loading" && (
        <div className={classes.loading} role="progressbar" aria-label={t("common.loading")} />
      )}
      <Outlet />
      <Analytics page={title} />
    </>
  );
}
