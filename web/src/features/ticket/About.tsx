import { Anchor, Button, Checkbox, CloseButton, Group, NativeSelect, Stack, Text, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { Link } from "react-router";
import { analysisQuery } from "@/features/analysis/queries";
import { analysisPath } from "@/lib/paths";
import { useMe } from "@/lib/session";
import { Card } from "@/ui/Card";
import { Facts } from "@/ui/Facts";
import { Window } from "@/ui/Window";
import { type Details, TYPES, useEdit } from "./queries";
import { useMinutes } from "./words";

function EditForm({ ticket, onClose }: { ticket: Details; onClose: () => void }) {
  const { t } = useTranslation();
  const edit = useEdit(ticket, onClose);
  const form = useForm({ initialValues: { subject: ticket.subject, type: ticket.type, critical: ticket.critical } });
  const changed = () => Object.fromEntries(Object.entries(form.values).filter(([name]) => form.isDirty(name)));
  return (
    <Window title={t("ticket.editTitle")} size={520} onClose={onClose}>
      <form onSubmit={form.onSubmit(() => edit.mutate(changed()))}>
        <Stack>
          <TextInput
            label={t("ticket.subject")}
            maxLength={200}
            required
            withAsterisk={false}
            {...form.getInputProps("subject")}
          />
          <NativeSelect
            label={t("ticket.kind")}
            data={TYPES.map((value) => ({ value, label: t(`ticket.type.${value}`) }))}
            {...form.getInputProps("type")}
          />
          <Checkbox
            label={t("ticket.critical")}
            description={t("ticket.criticalHint")}
            {...form.getInputProps("critical", { type: "checkbox" })}
          />
          <Button type="submit" ml="auto" loading={edit.isPending}>
            {t("common.save")}
          </Button>
        </Stack>
      </form>
    </Window>
  );
}

function NamedAnalysis({ ticket }: { ticket: Details }) {
  const { t } = useTranslation();
  const hash = ticket.analysis_hash ?? "";
  const { data } = useQuery({ ...analysisQuery(hash), enabled: hash !== "", refetchInterval: false });
  if (!data) return t("analysis.numbered", { id: ticket.analysis_id });
  return (
    <Anchor component={Link} to={analysisPath(data)}>
      {data.sample_name}
    </Anchor>
  );
}

export function About({ ticket }: { ticket: Details }) {
  const { t } = useTranslation();
  const minutes = useMinutes();
  const [editing, setEditing] = useState(false);
  const edit = (
    <Button variant="default" size="xs" onClick={() => setEditing(true)}>
      {t("ticket.edit")}
    </Button>
  );
  return (
    <Card title={t("ticket.details")} actions={edit}>
      <Facts
        facts={[
          [t("ticket.kind"), t(`ticket.type.${ticket.type}`)],
          [t("ticket.site"), ticket.site_name],
          [t("ticket.openedBy"), ticket.created_by],
          [t("ticket.analysis"), ticket.analysis_id && <NamedAnalysis key="analysis" ticket={ticket} />],
          [t("ticket.workTime"), ticket.work_time > 0 ? minutes(ticket.work_time) : null],
        ]}
      />
      {editing && <EditForm ticket={ticket} onClose={() => setEditing(false)} />}
    </Card>
  );
}

export function Watchers({ ticket }: { ticket: Details }) {
  const { t } = useTranslation();
  const edit = useEdit(ticket);
  const { username: me } = useMe();
  const own = ticket.watchers.filter(({ username }) => username === me).map(({ id }) => id);
  const others = ticket.watchers.filter(({ watching }) => !watching);
  const toggle = (
    <Button
      variant="default"
      size="xs"
      onClick={() => edit.mutate(ticket.watching ? { remove_watchers: own } : { add_watchers: own })}
    >
      {t(ticket.watching ? "ticket.unwatch" : "ticket.watch")}
    </Button>
  );
  return (
    <Card title={t("ticket.watchers")} actions={toggle}>
      <Stack gap={8}>
        <Text size="xs" c="dimmed">
          {t("ticket.watchersHint")}
        </Text>
        {ticket.watchers
          .filter(({ watching }) => watching)
          .map(({ id, username }) => (
            <Group key={id} justify="space-between" wrap="nowrap">
              <Text truncate>{username}</Text>
              <CloseButton
                size="sm"
                aria-label={t("ticket.remove", { name: username })}
                onClick={() => edit.mutate({ remove_watchers: [id] })}
              />
            </Group>
          ))}
        {others.length > 0 && (
          <NativeSelect
            size="xs"
            aria-label={t("ticket.addWatcher")}
            data={[
              { value: "", label: t("ticket.addWatcher") },
              ...others.map(({ id, username }) => ({ value: String(id), label: username })),
            ]}
            value=""
            onChange={(event) => edit.mutate({ add_watchers: [Number(event.currentTarget.value)] })}
          />
        )}
      </Stack>
    </Card>
  );
}
