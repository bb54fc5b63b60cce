import { Button, Group, NativeSelect } from "@mantine/core";
import { IconDownload } from "@tabler/icons-react";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { FAMILIES } from "@/features/analysis/queries";
import { useAddress } from "@/lib/address";
import { api, body } from "@/lib/api/client";
import { Loaded } from "@/ui/Loaded";
import { Page } from "@/ui/Page";
import { LanguageSelect } from "../fields/LanguageSelect";
import { Pages } from "../Pages";
import { LANGUAGES } from "../queries";

export default function DemoPage() {
  const { t } = useTranslation();
  const [params, change] = useAddress();
  const query = {
    type: FAMILIES.find((type) => type === params.get("type")) ?? "germline",
    lang: LANGUAGES.find((lang) => lang === params.get("lang")) ?? "en",
  };
  const demo = useQuery({
    queryKey: ["demoReport", query],
    placeholderData: keepPreviousData,
    queryFn: () => body(api.GET("/api/v1/demo_report/", { params: { query } })),
  });
  const title = t("route.demoReport");
  return (
    <Page trail={[{ label: t("route.reports"), to: "/reports" }, { label: title }]} title={title} width="full">
      <Group gap="xs" align="flex-end">
        <NativeSelect
          label={t("templates.type")}
          data={FAMILIES.map((value) => ({ value, label: t(`templates.types.${value}`) }))}
          value={query.type}
          onChange={(event) => change({ type: event.currentTarget.value })}
        />
        <LanguageSelect value={query.lang} onChange={(lang) => change({ lang })} />
        <Button
          component="a"
          download
          ml="auto"
          href={`/api/v1/demo_report/download/?${new URLSearchParams(query)}`}
          leftSection={<IconDownload size={16} aria-hidden />}
        >
          {t("reporting.download")}
        </Button>
      </Group>
      <Loaded query={demo}>{({ data, pages }) => <Pages pages={pages} lang={data.lang} />}</Loaded>
    </Page>
  );
}
