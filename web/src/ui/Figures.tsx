import { Link } from "react-router";
import { useFormat } from "@/lib/session";
import classes from "./Figures.module.css";

interface Figure {
  label: string;
  value: number | undefined;
  to?: string;
  /** Any number but 0 calls for attention. */
  alarming?: boolean;
}

/** A row of large numbers, each of which may lead to what it counts. */
export function Figures({ figures, text }: { figures: Figure[]; text?: (value: number) => string }) {
  const format = useFormat();
  return (
    <div className={classes.figures}>
      {figures.map(({ label, value, to, alarming }) => {
        const content = (
          <>
            <span>{label}</span>{" "}
            <strong data-alarm={(alarming && Boolean(value)) || undefined}>
              {value === undefined ? "–" : (text ?? format.number)(value)}
            </strong>
          </>
        );
        return to ? (
          <Link key={label} to={to}>
            {content}
          </Link>
        ) : (
          <div key={label}>{content}</div>
        );
      })}
    </div>
  );
}
