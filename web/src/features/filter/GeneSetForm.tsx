import { Button, FileInput, Group, NativeSelect, Stack, Text, Textarea, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { api, body, type Schemas } from "@/lib/api/client";
import { base64 } from "@/lib/base64";
import { atMost } from "@/lib/limits";
import { noticeSuccess, saveErrorText } from "@/lib/notices";
import { Notice } from "@/ui/Notice";
import { Folded, Resolution } from "./GeneList";
import { GeneSearch } from "./GeneSearch";
import { byId, type GeneSet, useSetChange } from "./queries";

const RATINGS = ["green", "amber", "red"] as const;

interface Props {
  /** The set to change, with its genes. */
  editing?: { set: GeneSet; symbols: string[] };
  onEnd: () => void;
}

export function GeneSetForm({ editing, onEnd }: Props) {
  const { t } = useTranslation();
  const [version] = useState(editing?.set.version);
  const form = useForm({
    initialValues: {
      name: editing?.set.name ?? "",
      description: editing?.set.description ?? "",
      genes: editing?.symbols.join(", ") ?? "",
    },
    validate: { name: (name) => (name.trim() ? atMost(120)(name) : t("common.required")), description: atMost(5000) },
  });
  const [file, setFile] = useState<File | null>(null);
  const [min_rating, setRating] = useState<(typeof RATINGS)[number]>("green");
  const { genes } = form.values;
  const [typed] = useDebouncedValue(genes, 250);
  const listOf = async (text: string): Promise<Schemas["FilterList"]> => ({
    genes: text,
    file: file ? await base64(file) : undefined,
    min_rating,
  });
  const preview = useQuery({
    queryKey: ["gene list", typed, file?.name, file?.size, file?.lastModified, min_rating],
    queryFn: async ({ signal }) => body(api.POST("/api/v1/genesets/preview/", { body: await listOf(typed), signal })),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const save = useSetChange(async ({ name, description }: typeof form.values) => {
    const set = { name, description, ...(await listOf(genes)) };
    return editing
      ? api.PATCH("/api/v1/genesets/{id}/", { ...byId(editing.set.id), body: { ...set, version } })
      : api.POST("/api/v1/genesets/", { body: set });
  }, true);
  function saved() {
    noticeSuccess(t(editing ? "geneSet.updated" : "geneSet.created"));
    onEnd();
  }
  const read = preview.isError ? undefined : preview.data;
  const rated = read?.panel || min_rating !== "green" || read?.left_out.some(({ status }) => /amber|red/.test(status));
  const error = save.error ?? preview.error;
  return (
    <form onSubmit={form.onSubmit((values) => save.mutate(values, { onSuccess: saved }))}>
      <Stack gap="sm">
        <Group grow align="start">
          <TextInput label={t("filterSet.name")} autoComplete="off" data-autofocus {...form.getInputProps("name")} />
          <TextInput label={t("geneSet.description")} autoComplete="off" {...form.getInputProps("description")} />
        </Group>
        <Textarea
          label={t("geneSet.genes")}
          description={t("geneSet.genesHint")}
          rows={5}
          resize="vertical"
          spellCheck={false}
          {...form.getInputProps("genes")}
        />
        <Group grow align="start">
          <GeneSearch
            label={t("geneSet.findGene")}
            placeholder={t("geneSet.findGeneHint")}
            onPick={(symbol) => form.setFieldValue("genes", [genes.trimEnd(), symbol].filter(Boolean).join("\n"))}
          />
          <FileInput
            label={t("geneSet.file")}
            placeholder={t("geneSet.fileHint")}
            clearable
            clearButtonProps={{ "aria-label": t("table.remove", { name: file?.name }) }}
            value={file}
            onChange={(chosen) => {
              setFile(chosen);
              if (chosen && editing && !form.isDirty("genes")) form.setFieldValue("genes", "");
            }}
          />
        </Group>
        {rated && (
          <NativeSelect
            label={t("geneSet.rating")}
            description={read?.panel && t("geneSet.panel", { name: read.panel, version: read.panel_version ?? "?" })}
            data={RATINGS.map((value) => ({ value, label: t(`geneRating.${value}`) }))}
            value={min_rating}
            onChange={(event) => setRating(RATINGS[event.currentTarget.selectedIndex] ?? "green")}
          />
        )}
        {read && <Resolution {...read} />}
        {read && read.unused_columns.length > 0 && (
          <Notice tone="accent">{t("geneSet.unusedColumns", { names: read.unused_columns.join(", ") })}</Notice>
        )}
        {read && read.no_transcript.length > 0 && (
          <Notice tone="warning">
            <Folded>{t("geneSet.noTranscript", { names: read.no_transcript.join(", ") })}</Folded>
          </Notice>
        )}
        {error && <Notice tone="danger">{saveErrorText(error)}</Notice>}
        <Group gap="xs" mt="xs">
          <Text c="dimmed" role="status" mr="auto">
            {read && t("geneSet.count", { count: read.genes.length })}
            {read && read.repeats > 0 && ` · ${t("geneSet.repeats", { count: read.repeats })}`}
          </Text>
          <Button variant="default" onClick={onEnd}>
            {t("common.cancel")}
          </Button>
          {/* Nothing is saved before what was left out has been on screen. */}
          <Button type="submit" loading={save.isPending} disabled={typed !== genes || preview.isPlaceholderData}>
            {t("common.save")}
          </Button>
        </Group>
      </Stack>
    </form>
  );
}
