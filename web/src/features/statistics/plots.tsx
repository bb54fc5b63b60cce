import { Tooltip } from "@mantine/core";
import { Fragment } from "react";
import { useTranslation } from "react-i18next";
import { useFormat } from "@/lib/session";
import type { Chart, Row } from "./queries";
import classes from "./statistics.module.css";
import { type ChartWords, colourOf } from "./words";

export interface PlotProps {
  chart: Chart;
  words: ChartWords;
  /** Opens the cases behind a figure. */
  onPick: (row?: string, part?: string) => void;
}

const MOST_TICKS = 14;

const share = (chart: Chart, row: Row) =>
  (row.value ?? 0) / (chart.measure === "share" ? 1 : Math.max(1, ...chart.rows.map(({ value }) => value ?? 0)));

/** A row's bar, as a button for each of its parts. */
function Segments({ chart, words, onPick, row }: PlotProps & { row: Row }) {
  const parts = chart.parts.length > 0 ? chart.parts.filter((part) => row.parts[part]) : [""];
  return (
    row.cases > 0 &&
    parts.map((part) => {
      const name = [words.row(row), part && words.word(part)].filter(Boolean).join(", ");
      const label = `${name}: ${words.value(row.parts[part] ?? row.value)}`;
      return (
        <Tooltip key={part} label={label}>
          <button
            type="button"
            className={classes.segment}
            style={{ flexGrow: row.parts[part] ?? 1, background: colourOf(part || row.key) }}
            aria-label={label}
            onClick={() => onPick(row.key, part)}
          />
        </Tooltip>
      );
    })
  );
}

function Value({ words, onPick, row, text }: PlotProps & { row: Row; text: string }) {
  if (row.cases === 0) return <span className={classes.zero}>{text}</span>;
  return (
    <button
      type="button"
      className={classes.value}
      aria-label={`${words.row(row)}: ${words.value(row.value)}`}
      onClick={() => onPick(row.key)}
    >
      {text}
    </button>
  );
}

export function Bars({ rows, ...plot }: PlotProps & { rows: Row[] }) {
  const { t } = useTranslation();
  const { chart, words } = plot;
  return (
    <dl className={classes.bars}>
      {rows.map((row) => (
        <Fragment key={row.key}>
          <dt title={words.row(row)}>
            {words.row(row)}
            {chart.measure !== "count" && <small>{t("statistics.cases", { count: row.cases })}</small>}
          </dt>
          <dd>
            <div className={classes.track} data-whole={chart.measure === "share" || undefined}>
              <div style={{ width: `${100 * share(chart, row)}%` }}>
                <Segments {...plot} row={row} />
              </div>
            </div>
            <Value {...plot} row={row} text={words.value(row.value)} />
          </dd>
        </Fragment>
      ))}
    </dl>
  );
}

export function Timeline(plot: PlotProps) {
  const format = useFormat();
  const { chart, words } = plot;
  const every = Math.ceil(chart.rows.length / MOST_TICKS);
  return (
    <div className={classes.timeline}>
      {chart.rows.map((row, index) => (
        <div key={row.key}>
          <div className={classes.column}>
            {row.cases > 0 && <Value {...plot} row={row} text={format.number(row.value ?? 0)} />}
            <div style={{ height: 150 * share(chart, row) }}>
              <Segments {...plot} row={row} />
            </div>
          </div>
          <div className={classes.tick}>{index % every === 0 && <span>{words.tick(row.key)}</span>}</div>
        </div>
      ))}
    </div>
  );
}

/** The parts' colours, with their totals. */
export function Legend({ chart, words, onPick }: PlotProps) {
  const totals = chart.parts
    .map((part) => ({ part, total: chart.rows.reduce((sum, row) => sum + (row.parts[part] ?? 0), 0) }))
    .filter(({ total }) => total > 0);
  if (totals.length === 0) return null;
  return (
    <div className={classes.legend}>
      {totals.map(({ part, total }) => (
        <button key={part} type="button" className={classes.value} onClick={() => onPick(undefined, part)}>
          <i style={{ background: colourOf(part) }} />
          <span>{words.word(part)}</span> {chart.omitted === 0 && words.value(total)}
        </button>
      ))}
    </div>
  );
}
