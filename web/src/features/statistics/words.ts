import { useTranslation } from "react-i18next";
import { STATES } from "@/features/analysis/inspection/queries";
import { useDays } from "@/lib/days";
import { useFormat } from "@/lib/session";
import en from "@/locales/en";
import type { Chart, Row, Summary } from "./queries";

const shade = (name: string) => `var(--mantine-color-${name})`;

const COLOURS: Record<string, string> = {
  diagnosed: "green-7",
  undiagnosed: "cyan-4",
  failed: "red-7",
  late: "red-7",
  new: "gray-5",
  none: "gray-5",
  not_compared: "gray-5",
  no_due_date: "gray-5",
  awaiting_confirmation: "yellow-6",
  signed: "green-7",
  somatic: "orange-6",
  raised: "red-7",
  lowered: "teal-5",
  P: "red-8",
  LP: "orange-6",
  "VUS++": "yellow-7",
  "VUS+": "yellow-5",
  VUS: "yellow-3",
  LB: "teal-4",
  B: "green-7",
  N: "gray-5",
};

export const colourOf = (key: string) => shade(COLOURS[key] ?? "indigo-5");

const keyIn = <T extends object>(texts: T, key: string) => (key in texts ? (key as keyof T & string) : undefined);

/** Words a chart's title, rows, parts and values. */
export function useChartWords(chart: Chart, interval: Summary["interval"]) {
  const { t, i18n } = useTranslation();
  const format = useFormat();
  const days = useDays();
  const date = (day: string, options: Intl.DateTimeFormatOptions) =>
    new Date(day).toLocaleDateString(i18n.language, { ...options, timeZone: "UTC" });
  const [name, hint] = [keyIn(en.statistics.chart, chart.name), keyIn(en.statistics.hint, chart.name)];

  function word(key: string) {
    const [state, fixed] = [STATES.find((each) => each === key), keyIn(en.statistics.word, key)];
    if (state) return t(`inspection.state.${state}`);
    return fixed ? t(`statistics.word.${fixed}`) : key;
  }
  function step(day: string) {
    if (interval === "day") return days.text(day);
    if (interval === "week") return t("statistics.week", { day: days.text(day) });
    return date(day, { year: "numeric", month: interval === "month" ? "long" : undefined });
  }
  return {
    title: name ? t(`statistics.chart.${name}`) : chart.name,
    hint: hint && t(`statistics.hint.${hint}`),
    word,
    row: ({ key, label }: Row) => label || (chart.timeline ? step(key) : word(key)),
    tick: (day: string) =>
      date(
        day,
        interval === "day" || interval === "week"
          ? { day: "numeric", month: "short" }
          : { year: "numeric", month: interval === "month" ? "short" : undefined },
      ),
    value(value: number | null) {
      if (value === null) return "–";
      if (chart.measure !== "median_days") return (chart.measure === "share" ? format.percent : format.number)(value);
      return value.toLocaleString(i18n.language, { style: "unit", unit: "day", maximumFractionDigits: 1 });
    },
  };
}

export type ChartWords = ReturnType<typeof useChartWords>;
