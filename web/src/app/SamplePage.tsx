import { Group, Tabs, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { lazy, useState } from "react";
import { useTranslation } from "react-i18next";
import { Navigate, useLocation, useParams } from "react-router";
import { InspectionControls } from "@/features/analysis/inspection/Controls";
import { Origin } from "@/features/analysis/Origin";
import { Progress } from "@/features/analysis/Progress";
import { type Analysis, analysisQuery, isDone, metadataQuery } from "@/features/analysis/queries";
import { Rename } from "@/features/analysis/Rename";
import { InventedTag, Status } from "@/features/analysis/Status";
import { Warnings } from "@/features/analysis/Warnings";
import { SecondaryFindings } from "@/features/classification/SecondaryFindings";
import { EventTabs } from "@/features/events/EventTabs";
import { FORMS } from "@/features/events/queries";
import { IdentityBanner } from "@/features/family/IdentityBanner";
import { CaseDetails } from "@/features/person/CaseDetails";
import { PhenotypesTab } from "@/features/phenotype/PhenotypesTab";
import { phenotypesQuery } from "@/features/phenotype/queries";
import { concernsOf, qualityQuery } from "@/features/quality/queries";
import { SampleNotices } from "@/features/reanalysis/SampleNotices";
import { ReportTab } from "@/features/report/ReportTab";
import { Dashboard } from "@/features/review/dashboard/Dashboard";
import { marksQuery } from "@/features/review/queries";
import { Variants } from "@/features/review/Variants";
import { AskSupport } from "@/features/ticket/AskSupport";
import { WithViewer } from "@/features/viewer/WithViewer";
import { useAddress } from "@/lib/address";
import { analysisPath, runPath } from "@/lib/paths";
import { useSite } from "@/lib/session";
import { Loaded } from "@/ui/Loaded";
import { Page } from "@/ui/Page";
import { TabRow } from "@/ui/TabRow";
import { Tag } from "@/ui/Tag";
import classes from "./SamplePage.module.css";

const BiomarkersTab = lazy(() => import("@/features/tumour/BiomarkersTab"));
const CoverageTab = lazy(() => import("@/features/quality/CoverageTab"));
const EventsTab = lazy(() => import("@/features/events/EventsTab"));
const HotspotsTab = lazy(() => import("@/features/quality/HotspotsTab"));
const MultisampleTab = lazy(() => import("@/features/family/MultisampleTab"));
const ReanalysisTab = lazy(() => import("@/features/reanalysis/ReanalysisTab"));
const SecondReviewTab = lazy(() => import("@/features/reanalysis/SecondReviewTab"));
const QualityTab = lazy(() => import("@/features/quality/QualityTab"));
const TimelineTab = lazy(() => import("@/features/audit/TimelineTab"));

const TABS = [
  "variants",
  ...FORMS,
  "hotspots",
  "biomarkers",
  "phenotypes",
  "multisample",
  "secondary",
  "quality",
  "coverage",
  "case",
  "report",
  "dashboard",
  "origin",
  "second",
  "reanalysis",
  "timeline",
] as const;

/** These leave the address with their tab: the viewer's focus, and the selection of a coverage table. */
const OF_ONE_TAB = Object.fromEntries(["reads", "by", "at", "short", "find"].map((name) => [name, undefined]));

/** These put the whole sample in doubt, so they show above every tab. */
const GRAVE_WARNINGS = [
  "last_line_open",
  "somatic_caller",
  "assembly_unconfirmed",
  "no_records",
  "nothing_called",
  "only_snvs",
  "only_indels",
  "only_targeted",
  "gvcf_calls_missing",
];

export default function SamplePage() {
  const { hash = "", tag = "" } = useParams();
  const { pathname, search } = useLocation();
  // The key keeps anything of one case from staying on screen when another opens.
  return (
    <Loaded key={hash + tag} query={useQuery(analysisQuery(hash))}>
      {(stored) => {
        const analysis = { ...stored, annotation_tag: tag };
        if (pathname.includes(`/${analysis.sample_type}/`)) return <Sample analysis={analysis} />;
        return <Navigate to={analysisPath(analysis) + search} replace />; // the title follows the address
      }}
    </Loaded>
  );
}

function Sample({ analysis }: { analysis: Analysis }) {
  const { t } = useTranslation();
  const [params, change] = useAddress();
  const tab = TABS.find((name) => name === params.get("tab")) ?? "variants";
  const showId = useSite().show_sma_id;
  const [unsaved, setUnsaved] = useState(false);
  const metadata = useQuery(metadataQuery(analysis));
  const marked = useQuery(marksQuery(analysis)).data?.length ?? 0;
  const phenotypes = useQuery(phenotypesQuery(analysis)).data?.length ?? 0;
  const quality = useQuery({ ...qualityQuery(analysis), enabled: isDone(analysis) }).data;
  const concerns = quality ? concernsOf(quality) : 0;
  const warnings = metadata.data?.import_summary?.warnings ?? [];
  const warningCount = (metadata.data?.files ?? [])
    .slice(1)
    .filter(({ kind }) => kind !== "small")
    .reduce((sum, file) => sum + file.warnings.length, warnings.length);
  const trail = [
    { label: t("route.samples"), to: "/analyses" },
    { label: analysis.run.name, to: runPath(analysis.run) },
    { label: analysis.sample_name },
  ];
  const about = (
    <Group gap="sm" ml={-10}>
      <Rename kind="sample" hash={analysis.hash} name={analysis.sample_name} />
      <Text c="dimmed">
        {[
          ...(showId ? [t("analysis.numbered", { id: analysis.id })] : []),
          analysis.case_id,
          t(`analysisType.${analysis.analysis_version.type}`, { defaultValue: "" }),
          analysis.assembly,
        ].join("  ·  ")}
      </Text>
      <Status analysis={analysis} />
      {analysis.analysis_version.beta && (
        <Tag tone="warning" title={t("problem.beta_analysis")}>
          {t("upload.beta")}
        </Tag>
      )}
      {analysis.alignments === "archived" && <Tag>{t("archive.tag")}</Tag>}
      {analysis.synthetic && <InventedTag />}
      {analysis.tags?.slice(0, 3).map((tag) => (
        <Tag key={tag}>{tag}</Tag>
      ))}
    </Group>
  );
  const tumour = analysis.analysis_version.family === "somatic";
  // A tumour's review seldom needs these, so they come last in its row.
  const inherited = (
    <>
      <Tabs.Tab value="phenotypes" rightSection={phenotypes > 0 && <Tag>{phenotypes}</Tag>}>
        {t("sample.phenotypes")}
      </Tabs.Tab>
      <Tabs.Tab value="multisample">{t("multisample.title")}</Tabs.Tab>
      <Tabs.Tab value="secondary">{t("secondary.title")}</Tabs.Tab>
    </>
  );

  return (
    <Page
      trail={trail}
      title={analysis.sample_name}
      about={about}
      actions={
        <>
          <AskSupport analysis={analysis} />
          {analysis.inspection && !analysis.blind_review && (
            <InspectionControls analysis={analysis} inspection={analysis.inspection} />
          )}
        </>
      }
      width="full"
    >
      <Warnings warnings={warnings.filter(({ code }) => GRAVE_WARNINGS.includes(code))} />
      {isDone(analysis) && <IdentityBanner analysis={analysis} />}
      {isDone(analysis) && <SampleNotices analysis={analysis} tab={tab} />}
      <Tabs
        value={tab}
        onChange={(name) =>
          change({ tab: name === "variants" ? undefined : (name ?? undefined), ...OF_ONE_TAB }, "push")
        }
        classNames={{ root: classes.tabs, panel: classes.panel }}
      >
        <TabRow>
          <Tabs.Tab value="variants">{t("sample.variants")}</Tabs.Tab>
          <EventTabs analysis={analysis} current={tab} />
          {(tumour || Boolean(quality?.hotspots)) && (
            <Tabs.Tab value="hotspots">{t("coverage.table.hotspot_variants")}</Tabs.Tab>
          )}
          {tumour ? <Tabs.Tab value="biomarkers">{t("biomarker.title")}</Tabs.Tab> : inherited}
          <Tabs.Tab value="quality" rightSection={concerns > 0 && <Tag tone="danger">{concerns}</Tag>}>
            {t("quality.title")}
          </Tabs.Tab>
          <Tabs.Tab value="coverage">{t("coverage.title")}</Tabs.Tab>
          <Tabs.Tab value="case" rightSection={unsaved && <Tag tone="warning">{t("case.unsaved")}</Tag>}>
            {t("sample.case")}
          </Tabs.Tab>
          <Tabs.Tab value="report" rightSection={marked > 0 && <Tag tone="accent">{marked}</Tag>}>
            {t("sample.report")}
          </Tabs.Tab>
          <Tabs.Tab value="dashboard">{t("sample.dashboard")}</Tabs.Tab>
          <Tabs.Tab
            value="origin"
            rightSection={
              warningCount > 0 && <Tag tone="warning">{t("origin.warningCount", { count: warningCount })}</Tag>
            }
          >
            {t("sample.origin")}
          </Tabs.Tab>
          {tumour && inherited}
          <Tabs.Tab value="timeline">{t("audit.timeline")}</Tabs.Tab>
          <Tabs.Tab value="second">{t("second.title")}</Tabs.Tab>
          <Tabs.Tab value="reanalysis">{t("route.reanalysis")}</Tabs.Tab>
        </TabRow>
        <Tabs.Panel value={tab}>
          <WithViewer analysis={analysis}>
            {/* The case form stays mounted, so that a look at another tab loses nothing that was typed. */}
            <div hidden={tab !== "case"}>
              <CaseDetails analysis={analysis} onUnsaved={setUnsaved} />
            </div>
            {tab === "phenotypes" && <PhenotypesTab analysis={analysis} />}
            {tab !== "case" && tab !== "phenotypes" && (
              <Loaded query={metadata}>
                {(origin) => {
                  if (tab === "origin") return <Origin analysis={analysis} metadata={origin} />;
                  if (tab === "timeline") return <TimelineTab analysis={analysis} />;
                  if (!isDone(analysis) && !(tab === "report" && analysis.status === "failed"))
                    return <Progress analysis={analysis} steps={origin.steps} />;
                  const form = FORMS.find((name) => name === tab);
                  if (form) return <EventsTab analysis={analysis} form={form} />;
                  if (tab === "dashboard") return <Dashboard analysis={analysis} />;
                  if (tab === "quality") return <QualityTab analysis={analysis} />;
                  if (tab === "coverage") return <CoverageTab analysis={analysis} />;
                  if (tab === "hotspots") return <HotspotsTab analysis={analysis} />;
                  if (tab === "biomarkers") return <BiomarkersTab analysis={analysis} />;
                  if (tab === "multisample") return <MultisampleTab analysis={analysis} />;
                  if (tab === "second") return <SecondReviewTab analysis={analysis} />;
                  if (tab === "reanalysis") return <ReanalysisTab analysis={analysis} />;
                  if (tab === "secondary") return <SecondaryFindings analysis={analysis} />;
                  return tab === "report" ? (
                    <ReportTab analysis={analysis} unsaved={unsaved} />
                  ) : (
                    <Variants analysis={analysis} />
                  );
                }}
              </Loaded>
            )}
          </WithViewer>
        </Tabs.Panel>
      </Tabs>
    </Page>
  );
}
