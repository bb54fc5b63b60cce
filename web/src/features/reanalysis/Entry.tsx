import { Anchor, Group, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { type Brief, casePath } from "./queries";
import classes from "./Reanalysis.module.css";

interface Props {
  title: ReactNode;
  /** A dimmed line below the title. */
  about?: string;
  actions?: ReactNode;
  children?: ReactNode;
}

/** One case or run in a flush card. */
export function Entry({ title, about, actions, children }: Props) {
  return (
    <article className={classes.entry}>
      <Group className={classes.head} justify="space-between" gap="xs">
        <div>
          <Group gap="xs">{title}</Group>
          {about && (
            <Text size="xs" c="dimmed" mt={2}>
              {about}
            </Text>
          )}
        </div>
        <Group gap="xs">{actions}</Group>
      </Group>
      {children}
    </article>
  );
}

export function CaseLink({ analysis, tab }: { analysis: Brief; tab: string }) {
  return (
    <Anchor component={Link} to={casePath(analysis, `tab=${tab}`)} fw={600}>
      {analysis.case_id === analysis.sample_name ? analysis.case_id : `${analysis.case_id} · ${analysis.sample_name}`}
    </Anchor>
  );
}

/** A sentence below an entry's head. */
export function Remark({ children, danger }: { children: ReactNode; danger?: boolean }) {
  return (
    <Text px={20} pb={12} c={danger ? "var(--danger)" : "dimmed"} style={{ whiteSpace: "pre-wrap" }}>
      {children}
    </Text>
  );
}
