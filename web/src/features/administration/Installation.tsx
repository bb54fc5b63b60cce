import { Checkbox, Textarea, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { api, body, type Schemas } from "@/lib/api/client";
import { atMost } from "@/lib/limits";
import { noticeSuccess } from "@/lib/notices";
import { FormCard } from "@/ui/FormCard";
import { Loaded } from "@/ui/Loaded";
import { useChange } from "./queries";

/** A moment as a datetime-local field holds it: on the browser's clock, to the minute. */
function onLocalClock(moment: string) {
  const date = new Date(moment);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

export function Installation() {
  const query = useQuery({
    queryKey: ["installation"],
    queryFn: () => body(api.GET("/api/v1/installation/")),
    gcTime: 0,
  });
  return <Loaded query={query}>{(stored) => <Form stored={stored} />}</Loaded>;
}

function Form({ stored: { global_warning, shared_verdicts } }: { stored: Schemas["SiteInstallation"] }) {
  const { t } = useTranslation();
  const form = useForm({
    initialValues: {
      message: global_warning.message,
      until: global_warning.until ? onLocalClock(global_warning.until) : "",
      shared: shared_verdicts,
    },
    validate: { message: atMost(1000) },
  });
  const save = useChange(
    ({ message, until, shared }: typeof form.values) =>
      api.PATCH("/api/v1/installation/", {
        body: {
          global_warning: { message, until: until ? new Date(until).toISOString() : undefined },
          shared_verdicts: shared,
        },
      }),
    () => noticeSuccess(t("admin.saved")),
  );
  return (
    <FormCard
      title={t("installation.title")}
      saving={save.isPending}
      onSubmit={form.onSubmit((values) => save.mutate(values))}
    >
      <Textarea
        label={t("installation.warning")}
        placeholder={t("installation.warningHint")}
        autosize
        minRows={2}
        {...form.getInputProps("message")}
      />
      <TextInput type="datetime-local" label={t("installation.until")} {...form.getInputProps("until")} />
      <Checkbox
        style={{ gridColumn: "1 / -1" }}
        label={t("installation.sharedVerdicts")}
        description={t("installation.sharedHint")}
        {...form.getInputProps("shared", { type: "checkbox" })}
      />
    </FormCard>
  );
}
