import { Button, Group, NativeSelect, NumberInput, Stack, Textarea } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { api } from "@/lib/api/client";
import { noticeSuccess } from "@/lib/notices";
import { useCan, useMe } from "@/lib/session";
import { Card } from "@/ui/Card";
import { FilePicker } from "./FilePicker";
import { MINUTES_FIELD } from "./History";
import { asForm, type Details, hasEnded, useTicketChange } from "./queries";

/** Unsent replies by user and ticket, so that one outlives a sign-in or a look at another page. */
const drafts = new Map<string, string>();

export function Reply({ ticket }: { ticket: Details }) {
  const { t } = useTranslation();
  const staff = useCan("work_tickets");
  const draft = `${ticket.id} ${useMe().username}`;
  const [files, setFiles] = useState<File[]>([]);
  const blank = { message: "", status: "", minutes: "" as number | string };
  const form = useForm({
    initialValues: { ...blank, message: drafts.get(draft) ?? "" },
    onValuesChange: ({ message }) => drafts.set(draft, message),
  });
  const send = useTicketChange(
    ({ minutes, ...values }: typeof blank) =>
      api.POST("/api/v1/tickets/{id}/reply/", {
        params: { path: { id: ticket.id } },
        ...asForm({ ...values, work_time: Number(minutes) }, files),
      }),
    () => {
      form.setValues(blank);
      setFiles([]);
      noticeSuccess(t("ticket.sent"));
    },
  );
  const reopens = staff ? ticket.status === "closed" : hasEnded(ticket);
  return (
    <Card>
      <form onSubmit={form.onSubmit((values) => send.mutate(values))}>
        <Stack gap="sm">
          <Textarea
            label={t("ticket.reply")}
            description={reopens && t("ticket.reopens")}
            autosize
            minRows={3}
            maxRows={16}
            required={files.length === 0}
            withAsterisk={false}
            {...form.getInputProps("message")}
          />
          <FilePicker files={files} onChange={setFiles} />
          <Group align="flex-end" gap="sm">
            {staff && (
              <>
                <NativeSelect
                  label={t("ticket.thenStatus")}
                  data={[
                    { value: "", label: t("ticket.keepStatus") },
                    ...ticket.next_statuses.map((value) => ({ value, label: t(`ticket.status.${value}`) })),
                  ]}
                  {...form.getInputProps("status")}
                />
                <NumberInput label={t("ticket.workMinutes")} {...MINUTES_FIELD} {...form.getInputProps("minutes")} />
              </>
            )}
            <Button type="submit" ml="auto" loading={send.isPending}>
              {t("ticket.send")}
            </Button>
          </Group>
        </Stack>
      </form>
    </Card>
  );
}
