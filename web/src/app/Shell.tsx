import {
  IconChartBar,
  IconFileText,
  IconFilter,
  IconHome,
  IconScale,
  IconSearch,
  IconSettings,
  IconStack2,
  IconTestPipe,
  IconUpload,
  IconUsers,
} from "@tabler/icons-react";
import { useLayoutEffect, useMemo, useRef } from "react";
import { useTranslation } from "react-i18next";
import { NavLink, Outlet, useLocation } from "react-router";
import { IdleWatch } from "@/features/account/IdleWatch";
import { usePreferredLanguage } from "@/features/account/LanguageSwitch";
import { UserMenu } from "@/features/account/UserMenu";
import { Banners } from "@/features/administration/Banners";
import { ReanalysisLink } from "@/features/reanalysis/ReanalysisLink";
import { TicketsLink } from "@/features/ticket/TicketsLink";
import { MessagesLink } from "@/features/variant/contact/MessagesLink";
import { QuickSearch } from "@/features/variant/quick/QuickSearch";
import { formats } from "@/lib/format";
import { Formats, useCan, useMe } from "@/lib/session";
import { Logo } from "@/ui/Logo";
import classes from "./Shell.module.css";

const DESTINATIONS = [
  { to: "/", title: "home", icon: IconHome },
  { to: "/analyses", title: "samples", icon: IconTestPipe },
  { to: "/runs", title: "runs", icon: IconStack2 },
  { to: "/variants", title: "variants", icon: IconSearch },
  { to: "/upload", title: "upload", icon: IconUpload },
  { to: "/classification", title: "classification", icon: IconScale },
  { to: "/filters", title: "filters", icon: IconFilter },
  { to: "/reports", title: "reports", icon: IconFileText },
  { to: "/statistics", title: "statistics", icon: IconChartBar },
] as const;

export function Shell() {
  const { t, i18n } = useTranslation();
  const { timezone } = useMe();
  const canEdit = useCan("edit");
  const format = useMemo(() => formats(i18n.language, timezone), [i18n.language, timezone]);
  usePreferredLanguage();
  const main = useRef<HTMLElement>(null);
  const { pathname } = useLocation();
  useLayoutEffect(() => {
    if (pathname) main.current?.scrollTo(0, 0); // each page opens at its top
  }, [pathname]);

  return (
    <div className={classes.shell}>
      <nav className={classes.bar} aria-label={t("shell.navigation")}>
        <div className={classes.logo}>
          <Logo size={30} />
        </div>
        <QuickSearch className={classes.link} />
        {DESTINATIONS.filter(({ to }) => canEdit || to !== "/upload").map((item) => (
          <NavLink key={item.to} to={item.to} className={classes.link}>
            <item.icon size={20} aria-hidden />
            {t(`route.${item.title}`)}
          </NavLink>
        ))}
        <ReanalysisLink className={classes.link} />
        <TicketsLink className={classes.link} />
        <MessagesLink className={classes.link} />
        <NavLink to="/settings" className={classes.link}>
          <IconSettings size={20} aria-hidden />
          {t("route.settings")}
        </NavLink>
        {useCan("manage_site") && (
          <NavLink to="/administration" className={classes.link}>
            <IconUsers size={20} aria-hidden />
            {t("admin.link")}
          </NavLink>
        )}
        <div className={classes.user}>
          <UserMenu />
        </div>
      </nav>
      <div className={classes.column}>
        <Banners />
        <main ref={main} className={classes.main}>
          <Formats value={format}>
            <Outlet />
          </Formats>
        </main>
      </div>
      <IdleWatch />
    </div>
  );
}
