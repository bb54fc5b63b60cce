import { Button, CloseButton, Group, SimpleGrid, Stack, Text, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { api, body, type Schemas } from "@/lib/api/client";
import { errorText } from "@/lib/i18n";
import { atMost } from "@/lib/limits";
import { AddButton } from "../fields/Rows";
import type { Data } from "../queries";
import { PubMedNotice } from "./PubMedNotice";

type Publication = Schemas["ReportPublication"];

const MOST_AT_ONCE = 100;

interface Props {
  value: Publication[];
  /** The papers that a tumour's therapies cite. */
  cited: Data["somatic_literature"];
  onChange: (value: Publication[]) => void;
}

export function Literature({ value, cited, onChange }: Props) {
  const { t } = useTranslation();
  const [query, setQuery] = useState("");
  const [typing, setTyping] = useState(false);
  const add = (added: Publication[]) =>
    onChange([...value, ...added.filter(({ uid }) => !uid || !value.some((listed) => listed.uid === uid))]);
  const lookUp = useMutation({
    meta: { showsErrors: true },
    mutationFn: (ids: string[]) => body(api.POST("/api/v1/publications/", { body: { ids } })),
    onSuccess(found) {
      add(found);
      setQuery("");
    },
  });
  const untitled = (cited?.sorted_ids ?? []).filter(
    (id) => !cited?.articles[id]?.title && !value.some(({ uid }) => uid === id),
  );
  return (
    <>
      {untitled.length > 0 && (
        <Group justify="space-between" wrap="nowrap">
          <Text size="xs" c="dimmed">
            {t("reporting.untitled")}
          </Text>
          <Button
            variant="default"
            size="xs"
            flex="none"
            disabled={lookUp.isPending}
            onClick={() => lookUp.mutate(untitled.slice(0, MOST_AT_ONCE))}
          >
            {t("reporting.fetchTitles")}
          </Button>
        </Group>
      )}
      {value.map((publication) => (
        <Group key={value.indexOf(publication)} wrap="nowrap" align="flex-start" justify="space-between">
          <div style={{ overflowWrap: "anywhere" }}>
            <Text>{publication.title}</Text>
            <Text size="xs" c="dimmed">
              {[publication.author, publication.journal, publication.date, publication.uid].filter(Boolean).join(" · ")}
            </Text>
          </div>
          <CloseButton
            aria-label={t("reporting.remove", { name: publication.title })}
            onClick={() => onChange(value.filter((other) => other !== publication))}
          />
        </Group>
      ))}
      <form
        onSubmit={(event) => {
          event.preventDefault();
          lookUp.mutate(query.split(",").filter((id) => id.trim()));
        }}
      >
        <Group gap="xs" align="flex-start" wrap="nowrap">
          <TextInput
            flex={1}
            aria-label={t("reporting.pubMed")}
            placeholder={t("reporting.pubMed")}
            value={query}
            error={lookUp.error && errorText(lookUp.error)}
            onChange={(event) => setQuery(event.currentTarget.value)}
          />
          <Button type="submit" variant="default" disabled={!query.trim()} loading={lookUp.isPending}>
            {t("reporting.lookUp")}
          </Button>
        </Group>
      </form>
      {typing ? (
        <Typed
          onDone={(typed) => {
            add(typed);
            setTyping(false);
          }}
        />
      ) : (
        <Group justify="space-between">
          <AddButton onClick={() => setTyping(true)}>{t("reporting.typeReference")}</AddButton>
          <PubMedNotice />
        </Group>
      )}
    </>
  );
}

export function Typed({ onDone }: { onDone: (typed: Publication[]) => void }) {
  const { t } = useTranslation();
  const form = useForm({
    initialValues: { title: "", author: "", journal: "", date: "", uid: "" },
    validate: {
      title: (text) => (text.trim() ? atMost(2000)(text) : t("common.required")),
      author: atMost(2000),
      journal: atMost(500),
      date: atMost(40),
      uid: (text) => (/^\d{0,9}$/.test(text.trim()) ? null : t("reporting.notAnId")),
    },
  });
  return (
    <form onSubmit={form.onSubmit((typed) => onDone([{ ...typed, uid: typed.uid.trim(), manual: true }]))}>
      <Stack gap="xs">
        <TextInput label={t("reporting.publication.title")} {...form.getInputProps("title")} />
        <SimpleGrid cols={2} spacing="xs" verticalSpacing="xs">
          {(["author", "journal", "date", "uid"] as const).map((key) => (
            <TextInput key={key} label={t(`reporting.publication.${key}`)} {...form.getInputProps(key)} />
          ))}
        </SimpleGrid>
        <Group gap="xs" justify="flex-end">
          <Button variant="default" size="xs" onClick={() => onDone([])}>
            {t("common.cancel")}
          </Button>
          <Button type="submit" size="xs">
            {t("reporting.addReference")}
          </Button>
        </Group>
      </Stack>
    </form>
  );
}
