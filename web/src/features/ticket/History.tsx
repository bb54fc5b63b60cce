import { Anchor, Button, Group, NumberInput, Stack, Text } from "@mantine/core";
import { IconClock, IconPaperclip } from "@tabler/icons-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { api, type Schemas } from "@/lib/api/client";
import { useCan, useFormat } from "@/lib/session";
import { Tag } from "@/ui/Tag";
import { Window } from "@/ui/Window";
import { useTicketChange } from "./queries";
import { StatusTag } from "./tags";
import classes from "./ticket.module.css";
import { useMinutes } from "./words";

type Message = Schemas["TicketMessage"];

/** The properties of a field for the time that a message took. */
export const MINUTES_FIELD = { min: 0, max: 60_000, allowDecimal: false, allowNegative: false, hideControls: true };

function WorkForm({ message, onClose }: { message: Message; onClose: () => void }) {
  const { t } = useTranslation();
  const [minutes, setMinutes] = useState<number | string>(message.work_time || "");
  const params = { path: { id: message.id } };
  const save = useTicketChange(
    (work_time: number) => api.PUT("/api/v1/ticket_messages/{id}/work/", { params, body: { work_time } }),
    onClose,
  );
  return (
    <Window title={t("ticket.recordWork")} size={400} onClose={onClose}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          save.mutate(Number(minutes));
        }}
      >
        <NumberInput
          label={t("ticket.workMinutes")}
          description={t("ticket.workHint")}
          data-autofocus
          {...MINUTES_FIELD}
          value={minutes}
          onChange={setMinutes}
        />
        <Group justify="flex-end" mt="md">
          <Button type="submit" loading={save.isPending}>
            {t("common.save")}
          </Button>
        </Group>
      </form>
    </Window>
  );
}

function Work({ message }: { message: Message }) {
  const { t } = useTranslation();
  const minutes = useMinutes();
  const [editing, setEditing] = useState(false);
  const spent = message.work_time > 0 && minutes(message.work_time);
  if (!useCan("work_tickets") || !message.from_staff) return spent && <Tag title={t("ticket.workTime")}>{spent}</Tag>;
  return (
    <>
      <Button variant="subtle" size="compact-xs" leftSection={<IconClock size={13} />} onClick={() => setEditing(true)}>
        {spent || t("ticket.recordWork")}
      </Button>
      {editing && <WorkForm message={message} onClose={() => setEditing(false)} />}
    </>
  );
}

function Entry({ message }: { message: Message }) {
  const { t } = useTranslation();
  const format = useFormat();
  const { status, critical, attachments, created_by: author } = message;
  return (
    <li className={classes.entry} data-staff={message.from_staff || undefined}>
      <Group gap={8}>
        <Text fw={600}>{author || t("ticket.staff")}</Text>
        {author && message.from_staff && <Tag tone="accent">{t("ticket.staff")}</Tag>}
        <Text size="xs" c="dimmed" mr="auto">
          {format.dateTime(message.creation_timestamp)}
        </Text>
        <Work message={message} />
      </Group>
      {message.message && <Text className={classes.words}>{message.message}</Text>}
      {attachments.map(({ id, file_name, size }) => (
        <Group key={id} gap={6} wrap="nowrap">
          <IconPaperclip size={14} color="var(--muted)" aria-hidden />
          <Anchor href={`/api/v1/ticket_attachments/${id}/`} download truncate>
            {file_name}
          </Anchor>
          <Text size="xs" c="dimmed" flex="none">
            {format.bytes(size)}
          </Text>
        </Group>
      ))}
      {status && (
        <Text size="xs" c="dimmed">
          {t("ticket.setTo")} <StatusTag status={status} />
        </Text>
      )}
      {critical !== undefined && (
        <Text size="xs" c="dimmed">
          {t(critical ? "ticket.madeCritical" : "ticket.madeNormal")}
        </Text>
      )}
    </li>
  );
}

export function History({ messages }: { messages: Message[] }) {
  const { t } = useTranslation();
  return (
    <Stack component="ol" gap={0} m={0} p={0} aria-label={t("ticket.history")}>
      {messages.map((message) => (
        <Entry key={message.id} message={message} />
      ))}
    </Stack>
  );
}
