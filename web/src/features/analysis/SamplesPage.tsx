import { useTranslation } from "react-i18next";
import { Page } from "@/ui/Page";
import { AnalysisList } from "./AnalysisList";
import { UploadButton } from "./NoSamples";

export default function SamplesPage() {
  const { t } = useTranslation();
  return (
    <Page trail={[{ label: t("route.samples") }]} title={t("route.samples")} actions={<UploadButton />}>
      <AnalysisList />
    </Page>
  );
}
