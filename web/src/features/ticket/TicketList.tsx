import { Anchor, Group, NativeSelect, Text, TextInput } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { IconLifebuoy, IconSearch } from "@tabler/icons-react";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { Link } from "react-router";
import { pageChange, pageIn, useAddress } from "@/lib/address";
import { api, body } from "@/lib/api/client";
import { useFormat } from "@/lib/session";
import { Card } from "@/ui/Card";
import { Empty } from "@/ui/Empty";
import { List } from "@/ui/List";
import { Loaded } from "@/ui/Loaded";
import { Pager } from "@/ui/Pager";
import { Tag } from "@/ui/Tag";
import { POLL_MS, type Ticket, TYPES } from "./queries";
import { CriticalTag, STATUSES, StatusTag } from "./tags";

const ONLY = ["watched", "unread", "critical"] as const;
const PAGE_SIZE = 15;

function Subject({ ticket }: { ticket: Ticket }) {
  const { t } = useTranslation();
  return (
    <>
      <Group gap="xs" wrap="nowrap">
        <Anchor component={Link} to={`/tickets/${ticket.id}`} fw={600} maw={420} truncate title={ticket.subject}>
          {ticket.subject}
        </Anchor>
        {ticket.critical && <CriticalTag />}
        {ticket.unread && <Tag tone="accent">{t("ticket.unread")}</Tag>}
      </Group>
      <Text size="xs" c="dimmed">
        {`#${ticket.id} · ${t(`ticket.type.${ticket.type}`)}`}
      </Text>
    </>
  );
}

export function TicketList() {
  const { t } = useTranslation();
  const format = useFormat();
  const [params, change] = useAddress();
  // A subject can name a patient, so the search stays out of the address.
  const [typed, setTyped] = useState("");
  const [search] = useDebouncedValue(typed, 200);
  const asked = {
    page: pageIn(params),
    pagesize: PAGE_SIZE,
    search,
    status: (["active", ...STATUSES] as const).find((name) => name === params.get("status")),
    type: TYPES.find((name) => name === params.get("type")),
    only: ONLY.find((name) => name === params.get("only")),
  };
  const query = useQuery({
    queryKey: ["tickets", asked],
    queryFn: ({ signal }) => body(api.GET("/api/v1/tickets/", { params: { query: asked }, signal })),
    placeholderData: keepPreviousData,
    refetchInterval: POLL_MS,
  });
  const filter = (name: "status" | "type" | "only", label: string, choices: [string, string][]) => (
    <NativeSelect
      aria-label={label}
      data={choices.map(([value, text]) => ({ value, label: text }))}
      value={asked[name] ?? ""}
      onChange={(event) => change({ [name]: event.currentTarget.value, page: undefined })}
    />
  );
  return (
    <>
      <Group gap="xs" mb="md">
        <TextInput
          type="search"
          w={320}
          maxLength={200}
          leftSection={<IconSearch size={16} aria-hidden />}
          aria-label={t("ticket.search")}
          placeholder={t("ticket.search")}
          value={typed}
          onChange={(event) => setTyped(event.currentTarget.value)}
        />
        {filter("status", t("ticket.state"), [
          ["", t("ticket.anyStatus")],
          ["active", t("ticket.active")],
          ...STATUSES.map((name): [string, string] => [name, t(`ticket.status.${name}`)]),
        ])}
        {filter("type", t("ticket.kind"), [
          ["", t("ticket.anyType")],
          ...TYPES.map((name): [string, string] => [name, t(`ticket.type.${name}`)]),
        ])}
        {filter("only", t("ticket.show"), [
          ["", t("ticket.only.all")],
          ...ONLY.map((name): [string, string] => [name, t(`ticket.only.${name}`)]),
        ])}
      </Group>
      <Card flush>
        <Loaded query={query}>
          {({ count, results }) => (
            <>
              {count === 0 ? (
                <Empty icon={IconLifebuoy} title={t("ticket.none")} text={t("ticket.noneText")} />
              ) : (
                <List
                  label={t("route.tickets")}
                  rows={results}
                  rowKey={({ id }) => id}
                  columns={[
                    { title: t("ticket.subject"), cell: (ticket) => <Subject ticket={ticket} /> },
                    { title: t("ticket.state"), cell: ({ status }) => <StatusTag status={status} /> },
                    {
                      title: t("ticket.openedBy"),
                      cell: (ticket) => (
                        <>
                          <Text maw={180} truncate>
                            {ticket.created_by}
                          </Text>
                          <Text size="xs" c="dimmed" maw={180} truncate>
                            {ticket.site_name}
                          </Text>
                        </>
                      ),
                    },
                    { title: t("ticket.changed"), cell: (ticket) => format.dateTime(ticket.lastmod_timestamp) },
                  ]}
                />
              )}
              <Pager page={asked.page} size={PAGE_SIZE} count={count} onChange={(next) => change(pageChange(next))} />
            </>
          )}
        </Loaded>
      </Card>
    </>
  );
}
