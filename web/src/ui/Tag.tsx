import type { ReactNode } from "react";
import classes from "./tones.module.css";

export type Tone = "neutral" | "accent" | "danger" | "orange" | "warning" | "teal" | "success";

export function Tag({ tone = "neutral", title, children }: { tone?: Tone; title?: string; children: ReactNode }) {
  return (
    <span className={`${classes.tag} ${classes[tone]}`} title={title}>
      {typeof children === "string" ? <span className={classes.label}>{children}</span> : children}
    </span>
  );
}
