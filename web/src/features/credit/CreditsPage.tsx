import { Button, Tabs } from "@mantine/core";
import { IconPlus } from "@tabler/icons-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { useAddress } from "@/lib/address";
import { useCan } from "@/lib/session";
import { Page } from "@/ui/Page";
import { Ledger } from "./Ledger";
import { Prices } from "./Prices";
import { TopUp } from "./TopUp";

const TABS = ["site", "subsites", "clients", "all", "prices"] as const;

export default function CreditsPage() {
  const { t } = useTranslation();
  const [params, change] = useAddress();
  const [adding, setAdding] = useState(false);
  const manages = useCan("manage_installation");
  const tabs = TABS.filter((name) => manages || name !== "all");
  const tab = tabs.find((name) => name === params.get("tab")) ?? "site";
  const add = manages && (
    <Button leftSection={<IconPlus size={16} />} onClick={() => setAdding(true)}>
      {t("credit.add")}
    </Button>
  );
  return (
    <Page
      trail={[{ label: t("route.administration"), to: "/administration" }, { label: t("route.credits") }]}
      title={t("route.credits")}
      actions={add}
    >
      <Tabs value={tab} onChange={(next) => change({ tab: next ?? undefined, page: undefined, site: undefined })}>
        <Tabs.List mb="md">
          {tabs.map((name) => (
            <Tabs.Tab key={name} value={name}>
              {t(`credit.tab.${name}`)}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        <Tabs.Panel value={tab}>{tab === "prices" ? <Prices /> : <Ledger key={tab} book={tab} />}</Tabs.Panel>
      </Tabs>
      {adding && <TopUp onClose={() => setAdding(false)} />}
    </Page>
  );
}
