import { Indicator, VisuallyHidden } from "@mantine/core";
import { IconRefresh } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { NavLink } from "react-router";
import { overviewQuery } from "./queries";

/** The side bar's way to reanalysis, with the number of open tasks. */
export function ReanalysisLink({ className }: { className?: string }) {
  const { t } = useTranslation();
  const open = useQuery(overviewQuery).data?.open_tasks ?? 0;
  return (
    <NavLink to="/reanalysis" className={className}>
      <Indicator size={16} h={20} offset={{ x: -3, y: 5 }} label={open} disabled={open === 0} aria-hidden>
        <IconRefresh size={20} />
      </Indicator>
      {t("route.reanalysis")}
      {open > 0 && <VisuallyHidden>{t("task.openCount", { number: open })}</VisuallyHidden>}
    </NavLink>
  );
}
