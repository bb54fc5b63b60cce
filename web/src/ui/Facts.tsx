import { Fragment, type ReactNode } from "react";
import classes from "./Facts.module.css";

/** Labelled values. One that is null or undefined shows as a dash. Figures line up at the right. */
export function Facts({ facts, figures }: { facts: [label: string, value: ReactNode][]; figures?: boolean }) {
  return (
    <dl className={classes.facts} data-figures={figures || undefined}>
      {facts.map(([label, value]) => (
        <Fragment key={label}>
          <dt>{label}</dt>
          <dd>{value ?? "–"}</dd>
        </Fragment>
      ))}
    </dl>
  );
}
