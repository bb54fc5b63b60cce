import { Button, Checkbox, Group, NativeSelect, Select, Stack, Textarea, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useDebouncedValue } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { useNavigate } from "react-router";
import { type Analysis, analysesQuery } from "@/features/analysis/queries";
import { api } from "@/lib/api/client";
import { noticeSuccess } from "@/lib/notices";
import { useMe } from "@/lib/session";
import { Window } from "@/ui/Window";
import { FilePicker } from "./FilePicker";
import { asForm, TYPES, useTicketChange } from "./queries";

const BLANK = { type: "analysis_request", subject: "", message: "", critical: false };

/** Unsent tickets by analysis and user, so that closing the window or signing in again loses no words. */
const drafts = new Map<string, typeof BLANK>();

const labelOf = (analysis: Analysis) => `${analysis.sample_name} · ${analysis.run.name}`;

function AnalysisPicker({ value, onChange }: { value?: Analysis; onChange: (analysis?: Analysis) => void }) {
  const { t } = useTranslation();
  const [typed, setTyped] = useState("");
  const [search] = useDebouncedValue(value && typed === labelOf(value) ? "" : typed, 200);
  const found = useQuery({ ...analysesQuery({ search, pagesize: 8 }), refetchInterval: false }).data?.results ?? [];
  const choices = [...(value ? [value] : []), ...found.filter(({ hash }) => hash !== value?.hash)];
  return (
    <Select
      label={t("ticket.analysis")}
      description={t("ticket.analysisHint")}
      placeholder={t("ticket.analysisSearch")}
      nothingFoundMessage={t("ticket.noAnalysis")}
      searchable
      filter={({ options }) => options}
      onSearchChange={setTyped}
      data={choices.map((analysis) => ({ value: analysis.hash, label: labelOf(analysis) }))}
      value={value?.hash ?? null}
      onChange={(hash) => onChange(choices.find((analysis) => analysis.hash === hash))}
    />
  );
}

export function NewTicket({ about, onClose }: { about?: Analysis; onClose: () => void }) {
  const { t } = useTranslation();
  const navigate = useNavigate();
  const [files, setFiles] = useState<File[]>([]);
  const [analysis, setAnalysis] = useState(about);
  const draft = `${about?.hash} ${useMe().username}`;
  const form = useForm({
    initialValues: drafts.get(draft) ?? BLANK,
    onValuesChange: (values) => drafts.set(draft, values),
  });
  const open = useTicketChange(
    (values: typeof form.values) =>
      api.POST("/api/v1/tickets/", asForm({ ...values, analysis_hash: analysis?.hash }, files)),
    ({ id }) => {
      drafts.delete(draft);
      noticeSuccess(t("ticket.opened"));
      void navigate(`/tickets/${id}`);
    },
  );
  return (
    <Window title={t("ticket.new")} size={620} onClose={onClose}>
      <form onSubmit={form.onSubmit((values) => open.mutate(values))}>
        <Stack>
          <NativeSelect
            label={t("ticket.kind")}
            data={TYPES.map((value) => ({ value, label: t(`ticket.type.${value}`) }))}
            {...form.getInputProps("type")}
          />
          <TextInput
            label={t("ticket.subject")}
            maxLength={200}
            required
            withAsterisk={false}
            data-autofocus
            {...form.getInputProps("subject")}
          />
          <AnalysisPicker value={analysis} onChange={setAnalysis} />
          <Textarea
            label={t("ticket.message")}
            description={t("ticket.privacy")}
            autosize
            minRows={5}
            maxRows={14}
            required={files.length === 0}
            withAsterisk={false}
            {...form.getInputProps("message")}
          />
          <FilePicker files={files} onChange={setFiles} />
          <Checkbox
            label={t("ticket.critical")}
            description={t("ticket.criticalHint")}
            {...form.getInputProps("critical", { type: "checkbox" })}
          />
          <Group justify="flex-end" gap="xs">
            <Button variant="default" onClick={onClose}>
              {t("common.cancel")}
            </Button>
            <Button type="submit" loading={open.isPending}>
              {t("ticket.open")}
            </Button>
          </Group>
        </Stack>
      </form>
    </Window>
  );
}
