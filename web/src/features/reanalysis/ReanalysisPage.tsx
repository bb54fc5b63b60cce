import { Tabs } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { useSearchParams } from "react-router";
import { Page } from "@/ui/Page";
import { Tag } from "@/ui/Tag";
import { Preview } from "./Preview";
import { overviewQuery } from "./queries";
import { Reanalyses } from "./Reanalyses";
import { Revalidation } from "./Revalidation";
import { Tasks } from "./Tasks";

const PANELS = { tasks: Tasks, preview: Preview, reanalyses: Reanalyses, revalidation: Revalidation };
const TABS = Object.keys(PANELS) as (keyof typeof PANELS)[];

export default function ReanalysisPage() {
  const { t } = useTranslation();
  const [params, setParams] = useSearchParams();
  const tab = TABS.find((name) => name === params.get("tab")) ?? "tasks";
  const tasks = useQuery(overviewQuery).data?.open_tasks ?? 0;
  const Panel = PANELS[tab];
  return (
    <Page trail={[{ label: t("route.reanalysis") }]} title={t("route.reanalysis")}>
      <Tabs value={tab} onChange={(name) => setParams(name && name !== "tasks" ? { tab: name } : {})}>
        <Tabs.List mb="md">
          <Tabs.Tab value="tasks" rightSection={tasks > 0 && <Tag tone="accent">{tasks}</Tag>}>
            {t("task.title")}
          </Tabs.Tab>
          <Tabs.Tab value="preview">{t("preview.title")}</Tabs.Tab>
          <Tabs.Tab value="reanalyses">{t("reanalysis.list")}</Tabs.Tab>
          <Tabs.Tab value="revalidation">{t("revalidation.title")}</Tabs.Tab>
        </Tabs.List>
        <Tabs.Panel value={tab}>
          <Panel />
        </Tabs.Panel>
      </Tabs>
    </Page>
  );
}
