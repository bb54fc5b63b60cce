import { Code } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { Notice } from "@/ui/Notice";
import { releasesQuery } from "./queries";

/** Says how to install real reference data, for as long as there is none. */
export function ReferenceBanner() {
  const { t } = useTranslation();
  const releases = useQuery(releasesQuery).data;
  if (!releases || releases.some((release) => !release.synthetic)) return null;
  return (
    <Notice tone="warning">
      {t(releases.length > 0 ? "release.onlySynthetic" : "release.missing")} <Code>{t("release.command")}</Code>
    </Notice>
  );
}
