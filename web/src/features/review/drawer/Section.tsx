import { Group, Title } from "@mantine/core";
import type { ReactNode } from "react";
import classes from "./Drawer.module.css";

export function Section({ title, aside, children }: { title: string; aside?: ReactNode; children?: ReactNode }) {
  return (
    <section className={classes.section} aria-label={title}>
      <Group justify="space-between" wrap="nowrap">
        <Title order={3} flex="none">
          {title}
        </Title>
        {aside}
      </Group>
      {children}
    </section>
  );
}
