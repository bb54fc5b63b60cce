import { Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Fragment, type ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { InspectionHistory } from "@/features/analysis/inspection/History";
import { type Analysis, below } from "@/features/analysis/queries";
import { AMP_TIERS, AmpTag, LEVELS, LevelTag, ONCOGENICITIES, OncogenicityTag } from "@/features/oncology/tags";
import { api, body, type Schemas } from "@/lib/api/client";
import { useFormat } from "@/lib/session";
import en from "@/locales/en";
import { Card } from "@/ui/Card";
import { CLASSES, ClassTag } from "@/ui/ClassTag";
import { Figures } from "@/ui/Figures";
import { Loaded } from "@/ui/Loaded";
import { judgedKey } from "../queries";
import { TIERS, TierTag } from "../ranking/TierTag";
import classes from "./Dashboard.module.css";

type Counts = Record<string, number>;

const sum = (counts: Counts = {}) => Object.values(counts).reduce((a, b) => a + b, 0);
const keysOf = <T extends object>(texts: T) => Object.keys(texts) as (keyof T & string)[];

function Bars({ title, rows }: { title: string; rows: { value: string; label: ReactNode; count: number }[] }) {
  const format = useFormat();
  if (rows.length === 0) return null;
  const most = Math.max(...rows.map(({ count }) => count));
  return (
    <Card title={title}>
      <dl className={classes.bars}>
        {rows.map(({ value, label, count }) => (
          <Fragment key={value}>
            <dt>{label}</dt>
            <dd>
              <span className={classes.bar} style={{ width: `${(100 * count) / most}%` }} />
              <Text span ta="right" data-right>
                {format.number(count)}
              </Text>
            </dd>
          </Fragment>
        ))}
      </dl>
    </Card>
  );
}

function Charts({ counts }: Pick<Schemas["ReviewDashboard"], "counts">) {
  const { t } = useTranslation();
  function chart<Value extends string>(
    field: Exclude<keyof typeof en.dashboard, "change" | "filter">,
    values: Value[],
    label: (value: Value) => ReactNode,
  ) {
    const rows = values.map((value) => ({ value, label: label(value), count: counts[field]?.[value] ?? 0 }));
    return <Bars title={t(`dashboard.${field}`)} rows={rows.filter(({ count }) => count > 0)} />;
  }
  const tier = (value: (typeof TIERS)[number]) => <TierTag tier={value} />;
  const ofClass = (value: string) => <ClassTag value={value} />;
  return (
    <div className={classes.cards}>
      {chart("tier", TIERS, tier)}
      {chart("acmg", CLASSES, ofClass)}
      {chart("oncogenicity", ONCOGENICITIES, (value) => (
        <OncogenicityTag value={value} />
      ))}
      {chart("therapy_level", LEVELS, (value) => (
        <LevelTag value={value} />
      ))}
      {chart("amp_tier", AMP_TIERS, (value) => (
        <AmpTag value={value} />
      ))}
      {chart("my_verdict", CLASSES, ofClass)}
      {chart("dismissal", keysOf(en.dismissal.reason), (value) => t(`dismissal.reason.${value}`))}
      {chart("evaluation", keysOf(en.evaluation.result), (value) => t(`evaluation.result.${value}`))}
      {chart("label", keysOf(en.label.name), (value) => t(`label.name.${value}`))}
      {chart("seq_ontology", keysOf(en.consequence), (value) => t(`consequence.${value}`))}
      {chart("clinvar", keysOf(en.clinvar), (value) => t(`clinvar.${value}`))}
      {chart("genotype_type", keysOf(en.genotype), (value) => t(`genotype.${value}`))}
      {chart("change_type", keysOf(en.dashboard.change), (value) => t(`dashboard.change.${value}`))}
      {chart("filter_status", keysOf(en.dashboard.filter), (value) => t(`dashboard.filter.${value}`))}
    </div>
  );
}

/** The sample's variants in figures, with no filter, and how far their review has come. */
export function Dashboard({ analysis }: { analysis: Analysis }) {
  const { t } = useTranslation();
  const params = { ...below(analysis), query: { annotation_tag: analysis.annotation_tag } };
  const query = useQuery({
    queryKey: [...judgedKey(analysis), "dashboard"],
    queryFn: () => body(api.GET("/api/v1/analyses/{hash}/dashboard/", { params })),
  });
  return (
    <Stack pb="md" maw={1400}>
      <Loaded query={query}>
        {({ variants, candidates, untouched_candidates, counts }) => (
          <>
            <Figures
              figures={[
                { label: t("dashboard.variants"), value: variants },
                { label: t("dashboard.candidates"), value: candidates },
                { label: t("dashboard.untouched"), value: untouched_candidates },
                { label: t("dashboard.marked"), value: sum(counts.report_type) },
                { label: t("dashboard.dismissed"), value: sum(counts.dismissal) },
              ]}
            />
            <Charts counts={counts} />
          </>
        )}
      </Loaded>
      <InspectionHistory analysis={analysis} />
    </Stack>
  );
}
