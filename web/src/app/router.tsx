import type { ComponentType } from "react";
import { createHashRouter, type LoaderFunctionArgs, type RouteObject, redirect } from "react-router";
import { TYPES } from "@/features/upload/kinds";
import { api, body } from "@/lib/api/client";
import { isPublic, loginPath } from "@/lib/paths";
import { queryClient, sessionEvents } from "@/lib/queryClient";
import { meQuery, type Permission, siteQuery } from "@/lib/session";
import { BrokenPage, ChunkLoadError, ForbiddenPage, NotFoundPage } from "./ErrorPages";
import { PublicShell } from "./PublicShell";
import { Root, type RouteTitle } from "./Root";
import { Shell } from "./Shell";

const CHUNK_TIMEOUT_MS = 120_000;

function page(path: string, title: RouteTitle, load: () => Promise<{ default: ComponentType }>): RouteObject {
  const lazy = () =>
    new Promise<{ Component: ComponentType }>((resolve, reject) => {
      const fail = () => reject(new ChunkLoadError());
      setTimeout(fail, CHUNK_TIMEOUT_MS);
      load().then((module) => resolve({ Component: module.default }), fail);
    });
  return { path, handle: title, lazy };
}

async function requireSession({ request }: LoaderFunctionArgs) {
  if (!queryClient.getQueryData(meQuery.queryKey) && !(await body(api.GET("/api/v1/logged_in/"))).logged_in) {
    const { pathname, search } = new URL(request.url);
    throw redirect(loginPath(pathname + search));
  }
  await Promise.all([queryClient.ensureQueryData(meQuery), queryClient.ensureQueryData(siteQuery)]);
  return null;
}

/** Lets someone who is signed out stay on a public page. */
function unlessRedirect(thrown: unknown) {
  if (thrown instanceof Response) return null;
  throw thrown;
}

function needs(permission: Permission, route: RouteObject): RouteObject {
  const loader = async (args: LoaderFunctionArgs) => {
    await requireSession(args);
    return queryClient.getQueryData(meQuery.queryKey)?.permissions.includes(permission) ? null : redirect("/403");
  };
  return { ...route, loader };
}

export const router = createHashRouter([
  {
    Component: Root,
    ErrorBoundary: BrokenPage,
    HydrateFallback: () => null,
    children: [
      page("/login", "login", () => import("@/features/account/LoginPage")),
      page("/password_reminder", "passwordReminder", () => import("@/features/account/ReminderPage")),
      page("/password_reset", "passwordReset", () => import("@/features/account/ResetPage")),
      page("/privacy_notice", "privacyNotice", () => import("@/features/policy/PolicyPage")),
      page("/cookie_policy", "cookiePolicy", () => import("@/features/policy/PolicyPage")),
      page("/setup", "setup", () => import("@/features/operations/SetupPage")),
      {
        Component: Shell,
        loader: requireSession,
        shouldRevalidate: () => false,
        children: [
          page("/", "home", () => import("./HomePage")),
          needs(
            "edit",
            page("/upload", "upload", () => import("@/features/upload/UploadPage")),
          ),
          ...TYPES.map(({ path, upload }) =>
            needs(
              "edit",
              page(path, upload, () => import("@/features/upload/TypeUploadPage")),
            ),
          ),
          page("/runs", "runs", () => import("@/features/analysis/RunsPage")),
          page("/runs/:hash", "run", () => import("@/features/analysis/RunPage")),
          page("/cnv/:hash", "cnv", () => import("@/features/depth/CnvPage")),
          page("/analyses", "samples", () => import("@/features/analysis/SamplesPage")),
          page("/analysis", "analysisList", () => import("@/features/analysis/AnalysesPage")),
          ...TYPES.map(({ type, sample }) =>
            page(`/analyses/${type}/:hash/:tag`, sample, () => import("./SamplePage")),
          ),
          page("/classification", "classification", () => import("@/features/classification/ClassificationPage")),
          page("/messages", "messages", () => import("@/features/variant/contact/MessagesPage")),
          page("/reports", "reports", () => import("@/features/report/site/ReportsPage")),
          page("/reports/demo", "demoReport", () => import("@/features/report/site/DemoPage")),
          needs(
            "edit",
            page("/reports/templates/:id", "reportTemplate", () => import("@/features/report/templates/TemplatePage")),
          ),
          page("/reanalysis", "reanalysis", () => import("@/features/reanalysis/ReanalysisPage")),
          page("/statistics", "statistics", () => import("@/features/statistics/StatisticsPage")),
          needs(
            "manage_site",
            page("/credits", "credits", () => import("@/features/credit/CreditsPage")),
          ),
          page("/tickets", "tickets", () => import("@/features/ticket/TicketsPage")),
          page("/tickets/:id", "ticket", () => import("@/features/ticket/TicketPage")),
          page("/filters", "filters", () => import("@/features/filter/FiltersPage")),
          needs(
            "manage_site",
            page("/audit", "audit", () => import("@/features/audit/AuditPage")),
          ),
          needs(
            "manage_installation",
            page("/operations", "operations", () => import("@/features/operations/OperationsPage")),
          ),
          page("/settings", "settings", () => import("./SettingsPage")),
          page("/settings/account", "account", () => import("@/features/account/AccountPage")),
          needs(
            "manage_site",
            page("/administration", "administration", () => import("@/features/administration/AdministrationPage")),
          ),
          { path: "/403", handle: "forbidden" satisfies RouteTitle, Component: ForbiddenPage },
          { path: "/404", handle: "notFound" satisfies RouteTitle, Component: NotFoundPage },
        ],
      },
      {
        Component: PublicShell,
        loader: (args) => requireSession(args).catch(unlessRedirect),
        shouldRevalidate: () => false,
        children: [
          page("/variants", "variants", () => import("@/features/review/search/SearchPage")),
          page("/variants/:hash", "variantDetails", () => import("@/features/variant/page/VariantPage")),
        ],
      },
      { path: "*", loader: () => redirect("/404"), element: null },
    ],
  },
]);

sessionEvents.addEventListener("ended", (event) => {
  const { pathname, search } = router.state.location;
  // A public page also shows the site's data to someone who is signed in, so an idle one leaves that too.
  const idle = event instanceof CustomEvent && pathname !== "/login";
  if (idle || !isPublic(pathname))
    void router.navigate(loginPath(pathname + search), { replace: true, state: idle && "idle" });
});
