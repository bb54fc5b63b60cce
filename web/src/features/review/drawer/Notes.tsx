import { Text } from "@mantine/core";
import { useTranslation } from "react-i18next";
import type { Analysis } from "@/features/analysis/queries";
import { NoteEntry } from "../judging/entries";
import { NoteEditor } from "../judging/NoteEditor";
import { useCanJudge } from "../judging/useCanJudge";
import type { Details } from "../queries";
import { Section } from "./Section";

export function Notes({ analysis, details: { variant, notes } }: { analysis: Analysis; details: Details }) {
  const { t } = useTranslation();
  const canEdit = useCanJudge(analysis);
  if (!canEdit && analysis.blind_review) return null; // there may be notes, which are hidden
  return (
    <Section title={t("note.title")}>
      {canEdit && <NoteEditor analysis={analysis} hashes={[variant.variant_hash]} />}
      {!canEdit && notes.length === 0 && <Text c="dimmed">{t("note.none")}</Text>}
      {notes.map((entry) => (
        <NoteEntry key={entry.id} note={entry} />
      ))}
    </Section>
  );
}
