import { Button } from "@mantine/core";
import { IconTestPipe, IconUpload } from "@tabler/icons-react";
import { useTranslation } from "react-i18next";
import { Link } from "react-router";
import { useCan } from "@/lib/session";
import { Empty } from "@/ui/Empty";

export function UploadButton() {
  const { t } = useTranslation();
  const canEdit = useCan("edit");
  if (!canEdit) return null;
  return (
    <Button component={Link} to="/upload/vcf/germline" leftSection={<IconUpload size={16} aria-hidden />}>
      {t("analysis.upload")}
    </Button>
  );
}

export function NoSamples() {
  const { t } = useTranslation();
  const text = t(useCan("edit") ? "analysis.noneText" : "analysis.noneTextViewer");
  return <Empty icon={IconTestPipe} title={t("analysis.none")} text={text} />;
}
