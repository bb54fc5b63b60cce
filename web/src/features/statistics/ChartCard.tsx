import { Anchor, Button, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { AnalysisTable } from "@/features/analysis/AnalysisTable";
import { pageChange, pageIn, useAddress } from "@/lib/address";
import { Card } from "@/ui/Card";
import { Loaded } from "@/ui/Loaded";
import { Pager } from "@/ui/Pager";
import { Window } from "@/ui/Window";
import { Bars, Legend, type PlotProps, Timeline } from "./plots";
import { type Chart, casesQuery, type Figure, type Summary } from "./queries";
import classes from "./statistics.module.css";
import { useChartWords } from "./words";

const FIRST_ROWS = 10;
const PAGE_SIZE = 10;

type Asked = Omit<Figure, "chart">;

/** The cases behind the figure that the address names. */
function Cases({ chart, words, asked }: Omit<PlotProps, "onPick"> & { asked: Asked }) {
  const { t } = useTranslation();
  const [params, change] = useAddress();
  const [row, part, page] = [params.get("row") ?? undefined, params.get("part") ?? undefined, pageIn(params)];
  const query = useQuery(casesQuery({ ...asked, chart: chart.name, row, part, page, pagesize: PAGE_SIZE }));
  const shown = chart.rows.find(({ key }) => key === row);
  return (
    <Window
      title={[words.title, shown && words.row(shown), part && words.word(part)].filter(Boolean).join(" · ")}
      size={1180}
      onClose={() => change({ chart: undefined, row: undefined, part: undefined, page: undefined })}
    >
      <Loaded query={query} inPlace>
        {({ count, results }) =>
          count === 0 ? (
            <Text c="dimmed">{t("statistics.noCases")}</Text>
          ) : (
            <Card flush>
              <AnalysisTable analyses={results} label={t("statistics.behind")} />
              <Pager page={page} size={PAGE_SIZE} count={count} onChange={(next) => change(pageChange(next))} />
            </Card>
          )
        }
      </Loaded>
    </Window>
  );
}

export function ChartCard({ chart, interval, asked }: { chart: Chart; interval: Summary["interval"]; asked: Asked }) {
  const { t } = useTranslation();
  const [params, change] = useAddress();
  const [all, setAll] = useState(false);
  const words = useChartWords(chart, interval);
  const plot: PlotProps = { chart, words, onPick: (row, part) => change({ chart: chart.name, row, part }) };
  const total = chart.cases > 0 && (
    <Button variant="default" size="xs" onClick={() => plot.onPick()}>
      {`${t(chart.measure === "count" ? "statistics.total" : "statistics.overall")}: ${words.value(chart.value)}`}
    </Button>
  );
  return (
    <div className={classes.chart} data-wide={chart.timeline || undefined}>
      <Card title={words.title} hint={words.hint} actions={total}>
        {chart.cases === 0 && <Text c="dimmed">{t("statistics.nothing")}</Text>}
        {chart.cases > 0 && chart.timeline && <Timeline {...plot} />}
        {chart.cases > 0 && !chart.timeline && (
          <Bars {...plot} rows={all ? chart.rows : chart.rows.slice(0, FIRST_ROWS)} />
        )}
        {all && chart.omitted > 0 && (
          <Text c="dimmed" mt="xs">
            {t("statistics.omitted", { count: chart.omitted })}
          </Text>
        )}
        {!chart.timeline && chart.rows.length > FIRST_ROWS && (
          <Anchor component="button" mt="xs" onClick={() => setAll(!all)}>
            {t(all ? "common.showLess" : "common.showAll")}
          </Anchor>
        )}
        <Legend {...plot} />
      </Card>
      {params.get("chart") === chart.name && <Cases chart={chart} words={words} asked={asked} />}
    </div>
  );
}
