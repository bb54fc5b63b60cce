import classes from "./Classification.module.css";

/** A strength's own colour, from pale for the weakest. The strength is always named beside it. */
export function StrengthMark({ strength, benign }: { strength: string; benign: boolean }) {
  return <span className={classes.strength} data-strength={`${benign ? "benign" : "pathogenic"} ${strength}`} />;
}
