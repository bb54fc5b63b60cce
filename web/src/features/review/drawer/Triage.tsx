import { Button, Group } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import type { Analysis } from "@/features/analysis/queries";
import { Tag } from "@/ui/Tag";
import { DismissDialog, EvaluationDialog, LabelDialog } from "../judging/dialogs";
import { Entry, LabelEntry } from "../judging/entries";
import { EvaluationTag } from "../judging/tags";
import { useCanJudge } from "../judging/useCanJudge";
import type { Details } from "../queries";
import { Section } from "./Section";

const ACTIONS = [
  { text: "dismissal.action", key: "d", Dialog: DismissDialog },
  { text: "evaluation.action", key: "e", Dialog: EvaluationDialog },
  { text: "label.action", key: "l", Dialog: LabelDialog },
] as const;

/** A variant's dismissals and evaluations in this case, and the site's labels. The newest of each kind is in force. */
export function Triage({ analysis, details }: { analysis: Analysis; details: Details }) {
  const { t } = useTranslation();
  const [dialog, setDialog] = useState<ReactNode>();
  const { variant, dismissals, evaluations, labels } = details;
  const canEdit = useCanJudge(analysis);
  const entries = [
    ...dismissals.map((each) => {
      const reason = each.reason && t(`dismissal.reason.${each.reason}`, { defaultValue: each.reason });
      const text = reason ? t("dismissal.because", { reason }) : t("dismissal.restored");
      return <Entry key={`dismissal ${each.id}`} tag={<Tag>{text}</Tag>} made={each} words={each.remark} />;
    }),
    ...evaluations.map((each) => {
      const words = [t(`evaluation.method.${each.method}`), each.remark].filter(Boolean).join(": ");
      return <Entry key={each.id} tag={<EvaluationTag value={each.evaluation} />} made={each} words={words} />;
    }),
    ...labels.map((each) => <LabelEntry key={`label ${each.id}`} label={each} />),
  ];
  const actions = canEdit && (
    <Group gap={4}>
      {ACTIONS.map(({ text, key, Dialog }) => (
        <Button
          key={key}
          size="compact-xs"
          variant="default"
          aria-keyshortcuts={key}
          onClick={() =>
            setDialog(<Dialog analysis={analysis} target={variant} onClose={() => setDialog(undefined)} />)
          }
        >
          {t(text)}
        </Button>
      ))}
    </Group>
  );
  if (!canEdit && entries.length === 0) return null;
  return (
    <Section title={t("judging.triage")} aside={actions}>
      {entries}
      {dialog}
    </Section>
  );
}
