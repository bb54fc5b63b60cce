import { Anchor, Group, Text, UnstyledButton } from "@mantine/core";
import { useTranslation } from "react-i18next";
import type { Analysis } from "@/features/analysis/queries";
import { useByline, useCan } from "@/lib/session";
import { CLASS_TONES, CLASSES, ClassTag } from "@/ui/ClassTag";
import tones from "@/ui/tones.module.css";
import { useVerdict } from "../judgements";
import type { Details } from "../queries";
import classes from "./Drawer.module.css";
import { Section } from "./Section";

export function Verdict({ analysis, details: { variant, verdicts } }: { analysis: Analysis; details: Details }) {
  const { t } = useTranslation();
  const byline = useByline();
  const canEdit = useCan("edit");
  const verdict = useVerdict(analysis, variant.variant_hash);
  const current = variant.my_verdict;
  const withdraw = canEdit && current && (
    <Anchor component="button" type="button" size="xs" onClick={() => verdict.mutate("")}>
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
            onClick={() => name !== current && verdict.mutate(name)}
          >
            {name}
          </UnstyledButton>
        ))}
      </div>
      <Text size="xs" c="dimmed">
        {t("verdict.hint")}
      </Text>
      {verdicts.map((entry) => (
        <Group key={entry.id} gap="xs" justify="space-between">
          <ClassTag value={entry.pathogenicity} long />
          <Text size="xs" c="dimmed">
            {byline(entry.created_by, entry.creation_timestamp)}
          </Text>
        </Group>
      ))}
    </Section>
  );
}
