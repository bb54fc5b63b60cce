import { Anchor, Group, Text, UnstyledButton } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import type { Analysis } from "@/features/analysis/queries";
import { ClassCounts } from "@/features/classification/ClassCounts";
import { statsQuery } from "@/features/classification/queries";
import { CLASS_TONES, CLASSES } from "@/ui/ClassTag";
import { Notice } from "@/ui/Notice";
import tones from "@/ui/tones.module.css";
import { useJudgements } from "../judgements";
import { VerdictEntry } from "../judging/entries";
import { useCanJudge } from "../judging/useCanJudge";
import type { Details } from "../queries";
import classes from "./Drawer.module.css";
import { Section } from "./Section";

function Community({ analysis, hash }: { analysis: Analysis; hash: string }) {
  const { t } = useTranslation();
  const { data, isError } = useQuery(
    statsQuery({
      variant_identifiers: [hash],
      synthetic: analysis.synthetic,
      somatic: analysis.analysis_version.family === "somatic",
    }),
  );
  const counts = data?.variants[hash]?.community ?? {};
  if (!isError && Object.keys(counts).length === 0) return null;
  return (
    <Group gap="xs">
      <Text size="xs" c="dimmed">
        {t(isError ? "verdicts.statsError" : "verdicts.community")}
      </Text>
      <ClassCounts counts={counts} />
    </Group>
  );
}

export function Verdict({ analysis, details }: { analysis: Analysis; details: Details }) {
  const { variant, verdicts, standing } = details;
  const { t } = useTranslation();
  const canEdit = useCanJudge(analysis);
  const { verdict } = useJudgements(analysis);
  const choose = (chosen: typeof current) => verdict(variant, chosen, { replaces: verdicts[0]?.id ?? 0 });
  const current = variant.my_verdict;
  const withdraw = canEdit && current && (
    <Anchor component="button" type="button" size="xs" onClick={() => choose(null)}>
      {t("verdict.withdraw")}
    </Anchor>
  );
  return (
    <Section title={t("verdict.title")} aside={withdraw}>
      <div className={classes.classes}>
        {CLASSES.map((name) => (
          <UnstyledButton
            key={name}
            className={`${classes.choice} ${name === current ? tones[CLASS_TONES[name]] : ""}`}
            title={t(`class.${name}`)}
            aria-pressed={name === current}
            disabled={!canEdit}
            onClick={() => name !== current && choose(name)}
          >
            {name}
          </UnstyledButton>
        ))}
      </div>
      <Text size="xs" c="dimmed">
        {!analysis.blind_review && t("verdict.hint")}{" "}
        {analysis.analysis_version.family === "somatic" && t("oncology.verdictHint")}
      </Text>
      {standing.disagreements.length > 0 && (
        <Notice tone="warning">{standing.disagreements.map((who) => t(`verdicts.differs.${who}`)).join(" ")}</Notice>
      )}
      {verdicts.map((entry) => (
        <VerdictEntry key={entry.id} verdict={entry} />
      ))}
      <Community analysis={analysis} hash={variant.variant_hash} />
    </Section>
  );
}
