import { Stack, Text } from "@mantine/core";
import { Fragment, type ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { useByline } from "@/lib/session";
import { Tag } from "@/ui/Tag";
import classes from "./Classification.module.css";
import type { CodeChange } from "./changes";

interface Saved<Change> {
  id: number;
  changes: Change[];
  created_by: string;
  creation_timestamp: string;
}

interface Props<Change> {
  /** Newest first. */
  history: Saved<Change>[];
  /** The class that the newest changes give, if they still count. */
  result: ReactNode;
  words: (change: Change) => { meaning: string; strength: string };
}

/** The codes that people have changed for this case, now and earlier. */
export function CaseEvidence<Change extends CodeChange>({ history, result, words }: Props<Change>) {
  const { t } = useTranslation();
  const byline = useByline();
  const saved = ({ id, changes, created_by, creation_timestamp }: Saved<Change>) => (
    <Stack key={id} gap={4}>
      <dl className={classes.criteria}>
        {changes.map((change) => (
          <Fragment key={change.code}>
            <dt>
              <Tag tone="accent" title={words(change).meaning}>
                {change.code}
              </Tag>
            </dt>
            <dd>
              <b>{`${words(change).strength}. `}</b>
              {change.reason}
            </dd>
          </Fragment>
        ))}
      </dl>
      <Text size="xs" c="dimmed">
        {[changes.length === 0 && t("acmg.cleared"), byline(created_by, creation_timestamp)].filter(Boolean).join(" ")}
      </Text>
    </Stack>
  );
  const earlier = history.slice(result ? 1 : 0);
  return (
    <>
      {result && (
        <>
          <Text fw={600} mt={4}>
            {t("acmg.forCase")}
          </Text>
          {result}
          {history.slice(0, 1).map(saved)}
        </>
      )}
      {earlier.length > 0 && (
        <details className={classes.more}>
          <summary>{t("acmg.earlier", { count: earlier.length })}</summary>
          <Stack gap="xs">{earlier.map(saved)}</Stack>
        </details>
      )}
    </>
  );
}
