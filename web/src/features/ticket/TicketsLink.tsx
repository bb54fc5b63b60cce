import { Indicator, VisuallyHidden } from "@mantine/core";
import { IconLifebuoy } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { NavLink } from "react-router";
import { infoQuery } from "./queries";

/** The side bar's way to the tickets, with the number of those that have news. */
export function TicketsLink({ className }: { className?: string }) {
  const { t } = useTranslation();
  const unread = useQuery(infoQuery).data?.unread ?? 0;
  return (
    <NavLink to="/tickets" className={className}>
      <Indicator size={16} h={20} offset={{ x: -3, y: 5 }} label={unread} disabled={unread === 0} aria-hidden>
        <IconLifebuoy size={20} />
      </Indicator>
      {t("route.tickets")}
      {unread > 0 && <VisuallyHidden>{t("ticket.unreadCount", { count: unread })}</VisuallyHidden>}
    </NavLink>
  );
}
