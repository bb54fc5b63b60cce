import { Button } from "@mantine/core";
import { useTranslation } from "react-i18next";
import { Link } from "react-router";
import { TableSettings } from "@/features/account/TableSettings";
import { Tokens } from "@/features/account/Tokens";
import { UserSettings } from "@/features/account/UserSettings";
import { ClassificationSettings } from "@/features/classification/ClassificationSettings";
import { CopyNumberSettings } from "@/features/events/CopyNumberSettings";
import { QualityLimits } from "@/features/quality/QualityLimits";
import { ReportSettings } from "@/features/report/site/ReportSettings";
import { AnnotationSettings } from "@/features/site/AnnotationSettings";
import { Kits } from "@/features/site/Kits";
import { MachineSettings } from "@/features/site/MachineSettings";
import { ReferenceBanner } from "@/features/site/ReferenceBanner";
import { Releases } from "@/features/site/Releases";
import { SiteSettings } from "@/features/site/SiteSettings";
import { CommunityAccess, Sharing } from "@/features/variant/occurrence/CommunitySettings";
import { useCan } from "@/lib/session";
import { Contents } from "@/ui/Contents";
import { Page } from "@/ui/Page";

export default function SettingsPage() {
  const { t } = useTranslation();
  const account = (
    <Button component={Link} to="/settings/account" variant="default">
      {t("route.account")}
    </Button>
  );
  return (
    <Page trail={[{ label: t("route.settings") }]} title={t("route.settings")} actions={account}>
      <Contents>
        <UserSettings />
        <TableSettings />
        <Tokens />
        {useCan("manage_site") && <SiteSettings />}
        {useCan("manage_site") && <AnnotationSettings />}
        {useCan("manage_site") && <ClassificationSettings />}
        {useCan("manage_site") && <CopyNumberSettings />}
        {useCan("manage_site") && <ReportSettings />}
        {useCan("manage_site") && <MachineSettings />}
        {useCan("manage_site") && <QualityLimits />}
        {useCan("manage_site") && <Kits />}
        {useCan("manage_site") && <Sharing />}
        {useCan("manage_installation") && <CommunityAccess />}
        <ReferenceBanner />
        <Releases />
      </Contents>
    </Page>
  );
}
