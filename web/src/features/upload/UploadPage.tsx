import { Button, Group, Text } from "@mantine/core";
import { useTranslation } from "react-i18next";
import { Link } from "react-router";
import { ReferenceBanner } from "@/features/site/ReferenceBanner";
import { Card } from "@/ui/Card";
import { Page } from "@/ui/Page";

export default function UploadPage() {
  const { t } = useTranslation();
  return (
    <Page trail={[{ label: t("route.upload") }]} title={t("route.upload")} width="narrow">
      <ReferenceBanner />
      <Card title={t("analysisType.germline_vcf")}>
        <Group wrap="nowrap" gap="xl">
          <Text c="dimmed">{t("upload.germlineVcf")}</Text>
          <Button component={Link} to="/upload/vcf/germline" flex="none">
            {t("analysis.upload")}
          </Button>
        </Group>
      </Card>
    </Page>
  );
}
