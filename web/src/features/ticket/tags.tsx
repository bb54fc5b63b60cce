import { IconFlame } from "@tabler/icons-react";
import { useTranslation } from "react-i18next";
import { Tag, type Tone } from "@/ui/Tag";
import type { Ticket } from "./queries";

const TONES: Record<Ticket["status"], Tone> = {
  open: "accent",
  received: "teal",
  in_progress: "orange",
  information_required: "warning",
  finished: "success",
  closed: "neutral",
};

export const STATUSES = Object.keys(TONES) as Ticket["status"][];

export function StatusTag({ status }: Pick<Ticket, "status">) {
  const { t } = useTranslation();
  return <Tag tone={TONES[status]}>{t(`ticket.status.${status}`)}</Tag>;
}

export function CriticalTag() {
  const { t } = useTranslation();
  return (
    <Tag tone="danger">
      <IconFlame size={13} aria-hidden />
      {t("ticket.critical")}
    </Tag>
  );
}
