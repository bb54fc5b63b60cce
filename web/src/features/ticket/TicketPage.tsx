import { Button, Group, Menu, Stack } from "@mantine/core";
import { IconChevronDown } from "@tabler/icons-react";
import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useEffect } from "react";
import { useTranslation } from "react-i18next";
import { Navigate, useParams } from "react-router";
import { api } from "@/lib/api/client";
import { useCan } from "@/lib/session";
import { Card } from "@/ui/Card";
import { Loaded } from "@/ui/Loaded";
import { Notice } from "@/ui/Notice";
import { Page } from "@/ui/Page";
import { About, Watchers } from "./About";
import { History } from "./History";
import { type Details, ticketQuery, useEdit } from "./queries";
import { Reply } from "./Reply";
import { CriticalTag, StatusTag } from "./tags";
import classes from "./ticket.module.css";

function StatusActions({ ticket }: { ticket: Details }) {
  const { t } = useTranslation();
  const edit = useEdit(ticket);
  if (!useCan("work_tickets"))
    return ticket.next_statuses.map((status) => (
      <Button key={status} variant="default" disabled={edit.isPending} onClick={() => edit.mutate({ status })}>
        {t(status === "closed" ? "ticket.close" : "ticket.reopen")}
      </Button>
    ));
  return (
    <Menu position="bottom-end" shadow="md">
      <Menu.Target>
        <Button variant="default" rightSection={<IconChevronDown size={14} />}>
          {t("ticket.state")}
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        {ticket.next_statuses.map((status) => (
          <Menu.Item key={status} onClick={() => edit.mutate({ status })}>
            {t(`ticket.status.${status}`)}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}

/** Showing a ticket clears its notice. */
function useReading({ id, unread, messages }: Details) {
  const client = useQueryClient();
  const { mutate } = useMutation({
    mutationFn: (message_id: number) =>
      api.POST("/api/v1/tickets/{id}/read/", { params: { path: { id } }, body: { message_id } }),
    onSuccess: () => client.invalidateQueries({ queryKey: ["tickets"] }),
  });
  const last = unread && messages.at(-1)?.id;
  useEffect(() => {
    if (last) mutate(last);
  }, [last, mutate]);
}

function Shown({ ticket }: { ticket: Details }) {
  const { t } = useTranslation();
  const staff = useCan("work_tickets");
  useReading(ticket);
  return (
    <Page
      trail={[{ label: t("route.tickets"), to: "/tickets" }, { label: t("ticket.numbered", { id: ticket.id }) }]}
      title={ticket.subject}
      about={
        <Group gap={6}>
          <StatusTag status={ticket.status} />
          {ticket.critical && <CriticalTag />}
        </Group>
      }
      actions={<StatusActions ticket={ticket} />}
    >
      {ticket.status === "information_required" && !staff && <Notice tone="warning">{t("ticket.awaits")}</Notice>}
      <div className={classes.columns}>
        <Stack>
          <Card flush>
            <History messages={ticket.messages} />
          </Card>
          <Reply ticket={ticket} />
        </Stack>
        <Stack>
          <About ticket={ticket} />
          <Watchers ticket={ticket} />
        </Stack>
      </div>
    </Page>
  );
}

export default function TicketPage() {
  const id = Number(useParams().id);
  const query = useQuery({ ...ticketQuery(id), enabled: Number.isSafeInteger(id) });
  if (!Number.isSafeInteger(id)) return <Navigate to="/404" replace />;
  return <Loaded query={query}>{(ticket) => <Shown key={ticket.id} ticket={ticket} />}</Loaded>;
}
