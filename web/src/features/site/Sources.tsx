import { useTranslation } from "react-i18next";
import type { Schemas } from "@/lib/api/client";
import { List } from "@/ui/List";

export function Sources({ sources }: { sources: Schemas["SiteSource"][] }) {
  const { t } = useTranslation();
  return (
    <List
      label={t("release.sources")}
      rows={sources}
      rowKey={(source) => sources.indexOf(source)}
      columns={[
        { title: t("release.source"), cell: (source) => source.name },
        { title: t("release.version"), cell: (source) => source.version },
        { title: t("release.content"), cell: ({ kind }) => t(`release.kind.${kind}`, { defaultValue: kind }) },
        { title: t("analysis.assembly"), cell: (source) => source.assembly },
        { title: t("release.coverage"), cell: (source) => t(`release.scope.${source.scope}`) },
      ]}
    />
  );
}
