import { Button, Group, Text, Textarea } from "@mantine/core";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import type { Analysis } from "@/features/analysis/queries";
import { atMost } from "@/lib/limits";
import { noticeSuccess } from "@/lib/notices";
import { useByline, useCan, useMe } from "@/lib/session";
import { useNote } from "../judgements";
import type { Details } from "../queries";
import { Section } from "./Section";

/** Unsaved notes, which outlast a look at another variant and a new sign-in, but are never written to the disk. */
const drafts = new Map<string, string>();
window.addEventListener("beforeunload", (event) => drafts.size > 0 && event.preventDefault());

export function Notes({ analysis, details: { variant, notes } }: { analysis: Analysis; details: Details }) {
  const { t } = useTranslation();
  const byline = useByline();
  const canEdit = useCan("edit");
  const note = useNote(analysis, variant.variant_hash);
  const key = [useMe().id, analysis.hash, variant.variant_hash].join();
  const [text, setText] = useState(drafts.get(key) ?? "");
  const tooLong = atMost(20_000)(text);
  function type(typed: string) {
    if (typed.trim()) drafts.set(key, typed);
    else drafts.delete(key);
    setText(typed);
  }
  function saved() {
    type("");
    noticeSuccess(t("note.saved"));
  }
  // Unlike the callbacks of mutate, this also runs if the drawer has moved on. A failure has its own notice.
  const save = () => note.mutateAsync(text).then(saved, () => undefined);

  return (
    <Section title={t("note.title")}>
      {canEdit && (
        <>
          <Textarea
            aria-label={t("note.new")}
            placeholder={t("note.new")}
            autosize
            minRows={2}
            maxRows={10}
            error={tooLong}
            readOnly={note.isPending}
            value={text}
            onChange={(event) => type(event.currentTarget.value)}
          />
          <Group wrap="nowrap" justify="space-between">
            <Text size="xs" c="dimmed">
              {t("note.hint")}
            </Text>
            <Button
              size="xs"
              flex="none"
              disabled={text.trim() === "" || tooLong !== null}
              loading={note.isPending}
              onClick={save}
            >
              {t("note.save")}
            </Button>
          </Group>
        </>
      )}
      {!canEdit && notes.length === 0 && <Text c="dimmed">{t("note.none")}</Text>}
      {notes.map((entry) => (
        <div key={entry.id}>
          <Text size="xs" c="dimmed">
            {byline(entry.created_by, entry.creation_timestamp)}
          </Text>
          <Text style={{ whiteSpace: "pre-wrap" }}>{entry.note}</Text>
        </div>
      ))}
    </Section>
  );
}
