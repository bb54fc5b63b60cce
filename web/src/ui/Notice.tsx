import { IconAlertTriangle, IconInfoCircle } from "@tabler/icons-react";
import type { ReactNode } from "react";
import classes from "./tones.module.css";

interface Props {
  tone: "accent" | "warning" | "danger";
  action?: ReactNode;
  children: ReactNode;
}

export function Notice({ tone, action, children }: Props) {
  const Picture = tone === "accent" ? IconInfoCircle : IconAlertTriangle;
  return (
    <div className={`${classes.notice} ${classes[tone]}`} role={tone === "danger" ? "alert" : "note"}>
      <Picture size={17} aria-hidden />
      <div className={classes.words}>{children}</div>
      {action}
    </div>
  );
}
