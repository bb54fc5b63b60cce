import { Text, Title } from "@mantine/core";
import type { ReactNode } from "react";
import classes from "./Card.module.css";

interface Props {
  title?: string;
  hint?: string;
  actions?: ReactNode;
  /** The content reaches the card's edges, as a table does. */
  flush?: boolean;
  children: ReactNode;
}

export function Card({ title, hint, actions, flush, children }: Props) {
  return (
    <section className={classes.card}>
      {title && (
        <div className={classes.head}>
          <div>
            <Title order={2}>{title}</Title>
            {hint && <Text c="dimmed">{hint}</Text>}
          </div>
          {actions}
        </div>
      )}
      <div className={flush ? undefined : classes.body}>{children}</div>
    </section>
  );
}
