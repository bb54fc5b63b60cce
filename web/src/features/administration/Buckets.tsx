import { IconCloud } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { api, body, type Schemas } from "@/lib/api/client";
import { errorText } from "@/lib/i18n";
import { noticeSuccess, noticeWarning } from "@/lib/notices";
import { Card } from "@/ui/Card";
import { Empty } from "@/ui/Empty";
import { List } from "@/ui/List";
import { Loaded } from "@/ui/Loaded";
import { Tag } from "@/ui/Tag";
import { Actions } from "./Actions";

export function Buckets() {
  const { t } = useTranslation();
  const query = useQuery({ queryKey: ["siteBuckets"], queryFn: () => body(api.GET("/api/v1/site_buckets/")) });
  const actions = ({ site_id, name, closed }: Schemas["BucketEntry"]) => (
    <Actions
      name={name}
      actions={[
        {
          label: t("buckets.check"),
          run: () =>
            api.POST("/api/v1/site_buckets/check/", { body: { site_id, name } }).then(
              () => noticeSuccess(t("buckets.reached", { name })),
              (error) => noticeWarning(errorText(error)),
            ),
        },
        {
          label: t(closed ? "buckets.open" : "buckets.close"),
          run: () => api.PATCH("/api/v1/site_buckets/", { body: { site_id, name, closed: !closed } }),
        },
      ]}
    />
  );
  return (
    <Card title={t("buckets.title")} hint={t("buckets.hint")} flush>
      <Loaded query={query}>
        {(buckets) =>
          buckets.length === 0 ? (
            <Empty icon={IconCloud} title={t("buckets.none")} text={t("buckets.noneText")} />
          ) : (
            <List
              label={t("buckets.title")}
              rows={buckets}
              rowKey={({ site_id, name }) => `${site_id} ${name}`}
              columns={[
                { title: t("sites.name"), cell: ({ name }) => name },
                { title: t("admin.site"), cell: ({ site_name }) => site_name },
                { title: t("buckets.location"), cell: ({ location }) => location },
                {
                  title: t("admin.state"),
                  cell: ({ closed }) => (
                    <Tag tone={closed ? "warning" : "success"}>{t(closed ? "buckets.closed" : "sites.open")}</Tag>
                  ),
                },
                { title: t("admin.actions"), right: true, cell: actions },
              ]}
            />
          )
        }
      </Loaded>
    </Card>
  );
}
