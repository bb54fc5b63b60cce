import { Stack } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { api, body, type Schemas } from "@/lib/api/client";
import { useFormat } from "@/lib/session";
import { Card } from "@/ui/Card";
import { Facts } from "@/ui/Facts";
import { List } from "@/ui/List";
import { Loaded } from "@/ui/Loaded";
import { Notice } from "@/ui/Notice";

const KINDS = ["uploads", "alignments", "archive", "variants", "other", "total"] as const;

export function Storage() {
  const { t } = useTranslation();
  const { bytes } = useFormat();
  // The server lists every stored file for this.
  const query = useQuery({
    queryKey: ["storage"],
    queryFn: () => body(api.GET("/api/v1/storage_use/")),
    refetchOnWindowFocus: false,
  });
  return (
    <Card title={t("operations.storage")} flush>
      <Loaded query={query}>
        {(storage) => (
          <>
            <Stack px={20} py="md">
              {storage.disk_free < storage.disk_reserve && (
                <Notice tone="danger">{t("operations.low", { reserve: bytes(storage.disk_reserve) })}</Notice>
              )}
              <Facts
                facts={[
                  [t("operations.free"), bytes(storage.disk_free)],
                  [t("operations.records"), bytes(storage.records)],
                  [t("operations.reference"), bytes(storage.reference)],
                ]}
              />
            </Stack>
            <List
              label={t("operations.storage")}
              rows={storage.sites}
              rowKey={(use) => storage.sites.indexOf(use)}
              columns={[
                { title: t("audit.site"), cell: ({ site }) => site },
                ...KINDS.map((kind) => ({
                  title: t(`operations.use.${kind}`),
                  right: true,
                  cell: (use: Schemas["UpkeepUse"]) => (use[kind] > 0 ? bytes(use[kind]) : "–"),
                })),
              ]}
            />
          </>
        )}
      </Loaded>
    </Card>
  );
}
