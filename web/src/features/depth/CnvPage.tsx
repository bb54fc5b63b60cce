import { Anchor, Button, Group, NativeSelect, Text, TextInput } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { Link, useParams } from "react-router";
import { useAddress } from "@/lib/address";
import type { Schemas } from "@/lib/api/client";
import { problemText } from "@/lib/i18n";
import { analysisPath } from "@/lib/paths";
import { useByline, useFormat } from "@/lib/session";
import { Card } from "@/ui/Card";
import { List, type ListColumn } from "@/ui/List";
import { Loaded } from "@/ui/Loaded";
import { Notice } from "@/ui/Notice";
import { Page } from "@/ui/Page";
import { Tag } from "@/ui/Tag";
import { CnvStatus } from "./CnvStatus";
import { DepthPlot } from "./DepthPlot";
import { placeIn } from "./place";
import { type CnvAnalysis, cnvQuery, type Outcome } from "./queries";

export default function CnvPage() {
  const { t } = useTranslation();
  const byline = useByline();
  const { hash = "" } = useParams();
  return (
    <Loaded key={hash} query={useQuery(cnvQuery(hash))}>
      {(cnv) => (
        <Page
          trail={[{ label: t("route.runs"), to: "/runs" }, { label: cnv.name }]}
          title={cnv.name}
          about={
            <Group gap="sm">
              <CnvStatus status={cnv.status} />
              <Text c="dimmed">{[cnv.kit.name, byline(cnv.created_by, cnv.creation_timestamp)].join("  ·  ")}</Text>
            </Group>
          }
        >
          {cnv.failure && <Notice tone="danger">{problemText(cnv.failure)}</Notice>}
          {cnv.status === "completed" && <Depths cnv={cnv} />}
          <Samples cnv={cnv} />
        </Page>
      )}
    </Loaded>
  );
}

function Depths({ cnv }: { cnv: CnvAnalysis }) {
  const { t } = useTranslation();
  const [params, change] = useAddress();
  const [sample, at] = [params.get("sample") ?? cnv.samples[0]?.analysis.hash, params.get("at") ?? ""];
  const controls = (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        change({ at: String(new FormData(event.currentTarget).get("at")).trim() }, "push");
      }}
    >
      <Group gap="xs">
        <NativeSelect
          aria-label={t("analysis.sample")}
          data={cnv.samples.map(({ analysis }) => ({ value: analysis.hash, label: analysis.sample_name }))}
          value={sample}
          onChange={(event) => change({ sample: event.currentTarget.value })}
        />
        <TextInput
          key={at}
          name="at"
          w={240}
          maxLength={100}
          defaultValue={at}
          aria-label={t("depth.place")}
          placeholder={t("depth.place")}
        />
        <Button variant="default" disabled={!at} onClick={() => change({ at: undefined }, "push")}>
          {t("depth.genome")}
        </Button>
      </Group>
    </form>
  );
  return (
    <Card title={t("depth.plot")} actions={controls}>
      <DepthPlot
        cnv={cnv.hash}
        request={{ analysis_hash: sample, ...placeIn(at) }}
        height={220}
        onChoose={(name) => change({ at: name }, "push")}
      />
    </Card>
  );
}

type Member = Schemas["CnvMember"];

function Samples({ cnv }: { cnv: CnvAnalysis }) {
  const { t } = useTranslation();
  const { number, score } = useFormat();
  const figure = (
    name: "losses" | "gains" | "correlation" | "noise" | "uncallable_targets" | "weak_targets",
    format = number,
  ): ListColumn<Member> => ({
    title: t(`depth.outcome.${name}`),
    right: true,
    cell: ({ outcome }) => (outcome ? format(outcome[name]) : "–"),
  });
  const controlsOf = ({ controls }: Outcome) =>
    controls
      .flatMap((id) => cnv.samples.find(({ analysis }) => analysis.id === id)?.analysis.sample_name ?? [])
      .join(", ");
  return (
    <Card title={t("depth.samples")} hint={t("depth.samplesHint")} flush>
      <List
        label={t("depth.samples")}
        rows={cnv.samples}
        rowKey={({ analysis }) => analysis.id}
        columns={[
          {
            title: t("analysis.sample"),
            cell: ({ analysis, outcome }) => (
              <Group gap="xs">
                <Anchor component={Link} to={`${analysisPath(analysis)}?tab=cnv`} fw={550}>
                  {analysis.sample_name}
                </Anchor>
                {outcome?.unreliable && (
                  <Tag tone="warning" title={t("depth.unreliableText")}>
                    {t("depth.unreliable")}
                  </Tag>
                )}
              </Group>
            ),
          },
          { title: t("depth.run"), cell: ({ analysis }) => analysis.run.name },
          {
            title: t("depth.outcome.sex"),
            cell: ({ outcome }) => (outcome ? t(`depth.copiesOfX.${outcome.sex}`) : "–"),
          },
          figure("losses"),
          figure("gains"),
          {
            title: t("depth.outcome.controls"),
            right: true,
            cell: ({ outcome }) => (outcome ? <span title={controlsOf(outcome)}>{outcome.controls.length}</span> : "–"),
          },
          figure("correlation", score),
          figure("noise"),
          figure("uncallable_targets"),
          figure("weak_targets"),
        ]}
      />
    </Card>
  );
}
