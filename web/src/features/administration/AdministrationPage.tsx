import { Button, Stack, Tabs } from "@mantine/core";
import { useTranslation } from "react-i18next";
import { Link } from "react-router";
import { Kits } from "@/features/site/Kits";
import { UploadAccess } from "@/features/site/UploadAccess";
import { useAddress } from "@/lib/address";
import { useCan } from "@/lib/session";
import { Page } from "@/ui/Page";
import { TabRow } from "@/ui/TabRow";
import { Buckets } from "./Buckets";
import { Installation } from "./Installation";
import { Rules } from "./Rules";
import { Sites } from "./Sites";
import { Users } from "./Users";

const TABS = {
  users: [Users],
  sites: [Sites],
  rules: [Rules],
  intake: [Kits, Buckets],
  installation: [Installation, UploadAccess],
};

const LINKS = [
  { to: "/settings", label: "settings.site" },
  { to: "/credits", label: "route.credits" },
  { to: "/audit", label: "route.audit" },
  { to: "/operations", label: "route.operations" },
] as const;

export default function AdministrationPage() {
  const { t } = useTranslation();
  const [params, change] = useAddress();
  const all = useCan("manage_installation");
  const names = (Object.keys(TABS) as (keyof typeof TABS)[]).filter((name) => all || name !== "installation");
  const tab = names.find((name) => name === params.get("tab")) ?? "users";
  const [First, Second] = TABS[tab];

  const links = LINKS.filter(({ to }) => all || to !== "/operations").map(({ to, label }) => (
    <Button key={to} component={Link} to={to} variant="default">
      {t(label)}
    </Button>
  ));
  return (
    <Page trail={[{ label: t("route.administration") }]} title={t("route.administration")} actions={links}>
      <Tabs value={tab} onChange={(name) => change({ tab: name ?? "", site: "", page: "" }, "push")}>
        <TabRow>
          {names.map((name) => (
            <Tabs.Tab key={name} value={name}>
              {t(`admin.tab.${name}`)}
            </Tabs.Tab>
          ))}
        </TabRow>
        <Tabs.Panel value={tab} pt="md">
          <Stack maw={tab === "rules" || tab === "installation" ? 860 : undefined}>
            {First && <First />}
            {Second && <Second />}
          </Stack>
        </Tabs.Panel>
      </Tabs>
    </Page>
  );
}
