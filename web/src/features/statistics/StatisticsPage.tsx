import { NativeSelect, Tabs, TextInput } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { FAMILIES } from "@/features/analysis/queries";
import { useAddress } from "@/lib/address";
import { daysAfter, isDay, useDays } from "@/lib/days";
import { useMe } from "@/lib/session";
import { Loaded } from "@/ui/Loaded";
import { Page } from "@/ui/Page";
import { TabRow } from "@/ui/TabRow";
import { ChartCard } from "./ChartCard";
import { type Period, SUMMARIES, summaryQuery } from "./queries";
import classes from "./statistics.module.css";

const PERIODS = ["30", "90", "365", "all", "custom"] as const;

/** The period that the address names. */
function usePeriod() {
  const [params] = useAddress();
  const today = useDays().today();
  const choice = PERIODS.find((name) => name === params.get("period")) ?? "90";
  const typed = (name: string) => [params.get(name) ?? ""].find(isDay);
  const period: Period = {
    timezone: useMe().timezone || Intl.DateTimeFormat().resolvedOptions().timeZone,
    family: FAMILIES.find((name) => name === params.get("family")),
  };
  if (choice === "custom") Object.assign(period, { from: typed("from"), to: typed("to") });
  else if (choice !== "all") Object.assign(period, { from: daysAfter(today, 1 - Number(choice)), to: today });
  return { choice, period };
}

function PeriodFields() {
  const { t } = useTranslation();
  const [, change] = useAddress();
  const { choice, period } = usePeriod();
  return (
    <>
      {choice === "custom" &&
        (["from", "to"] as const).map((end) => (
          <TextInput
            key={end}
            type="date"
            aria-label={t(`statistics.${end}`)}
            defaultValue={period[end]}
            onChange={({ currentTarget }) => currentTarget.validity.valid && change({ [end]: currentTarget.value })}
            min="1970-01-01"
            max="2199-12-31"
          />
        ))}
      <NativeSelect
        aria-label={t("statistics.period")}
        data={PERIODS.map((value) => ({ value, label: t(`statistics.periods.${value}`) }))}
        value={choice}
        onChange={({ currentTarget: { value } }) => {
          const { from, to } = value === "custom" ? period : ({} as Period);
          change({ period: value, from, to });
        }}
      />
      <NativeSelect
        aria-label={t("statistics.family")}
        data={[
          { value: "", label: t("statistics.both") },
          ...FAMILIES.map((value) => ({ value, label: t(`statistics.word.${value}`) })),
        ]}
        value={period.family ?? ""}
        onChange={(event) => change({ family: event.currentTarget.value })}
      />
    </>
  );
}

export default function StatisticsPage() {
  const { t } = useTranslation();
  const [params, change] = useAddress();
  const { period } = usePeriod();
  const summary = SUMMARIES.find((name) => name === params.get("tab")) ?? SUMMARIES[0];
  const query = useQuery(summaryQuery(summary, period));
  return (
    <Page trail={[{ label: t("route.statistics") }]} title={t("route.statistics")} actions={<PeriodFields />}>
      <Tabs value={summary} onChange={(tab) => change({ tab: tab ?? undefined })}>
        <TabRow>
          {SUMMARIES.map((name) => (
            <Tabs.Tab key={name} value={name}>
              {t(`statistics.summary.${name}`)}
            </Tabs.Tab>
          ))}
        </TabRow>
        <Tabs.Panel value={summary} pt="md">
          <Loaded query={query} failure={t("statistics.loadFailed")}>
            {({ charts, interval }) => (
              <div className={classes.charts}>
                {charts.map((chart) => (
                  <ChartCard key={chart.name} chart={chart} interval={interval} asked={{ ...period, summary }} />
                ))}
              </div>
            )}
          </Loaded>
        </Tabs.Panel>
      </Tabs>
    </Page>
  );
}
