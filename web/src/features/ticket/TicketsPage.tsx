import { Button, Tabs } from "@mantine/core";
import { IconPlus } from "@tabler/icons-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { useAddress } from "@/lib/address";
import { useCan } from "@/lib/session";
import { Page } from "@/ui/Page";
import { FeedbackForm } from "./Feedback";
import { FeedbackList } from "./FeedbackList";
import { NewTicket } from "./NewTicket";
import { TicketList } from "./TicketList";

export default function TicketsPage() {
  const { t } = useTranslation();
  const [params, change] = useAddress();
  const [writing, setWriting] = useState<"ticket" | "feedback">();
  const tab = params.get("tab") === "feedback" ? "feedback" : "tickets";
  const actions = (
    <>
      <Button variant="default" onClick={() => setWriting("feedback")}>
        {t("feedback.give")}
      </Button>
      <Button leftSection={<IconPlus size={16} />} onClick={() => setWriting("ticket")}>
        {t("ticket.new")}
      </Button>
    </>
  );
  return (
    <Page trail={[{ label: t("route.tickets") }]} title={t("route.tickets")} actions={actions}>
      {useCan("work_tickets") ? (
        <Tabs value={tab} onChange={(next) => change({ tab: next ?? undefined, page: undefined })}>
          <Tabs.List mb="md">
            <Tabs.Tab value="tickets">{t("route.tickets")}</Tabs.Tab>
            <Tabs.Tab value="feedback">{t("feedback.title")}</Tabs.Tab>
          </Tabs.List>
          <Tabs.Panel value={tab}>{tab === "feedback" ? <FeedbackList /> : <TicketList />}</Tabs.Panel>
        </Tabs>
      ) : (
        <div>
          <TicketList />
        </div>
      )}
      {writing === "ticket" && <NewTicket onClose={() => setWriting(undefined)} />}
      {writing === "feedback" && <FeedbackForm onClose={() => setWriting(undefined)} />}
    </Page>
  );
}
