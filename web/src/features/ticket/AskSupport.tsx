import { ActionIcon, Tooltip } from "@mantine/core";
import { IconLifebuoy } from "@tabler/icons-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import type { Analysis } from "@/features/analysis/queries";
import { NewTicket } from "./NewTicket";

/** Opens a ticket that names an analysis. */
export function AskSupport({ analysis }: { analysis: Analysis }) {
  const { t } = useTranslation();
  const [asking, setAsking] = useState(false);
  return (
    <>
      <Tooltip label={t("ticket.ask")}>
        <ActionIcon variant="subtle" color="gray" aria-label={t("ticket.ask")} onClick={() => setAsking(true)}>
          <IconLifebuoy size={18} />
        </ActionIcon>
      </Tooltip>
      {asking && <NewTicket about={analysis} onClose={() => setAsking(false)} />}
    </>
  );
}
