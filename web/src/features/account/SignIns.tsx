import { Button, Text } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { api, body } from "@/lib/api/client";
import { useFormat } from "@/lib/session";
import { Card } from "@/ui/Card";
import { List } from "@/ui/List";
import { Loaded } from "@/ui/Loaded";
import { Tag } from "@/ui/Tag";

// Each of these also names the ones after it, so the first that matches is the one.
const BROWSERS = { Edge: /Edg/, Opera: /OPR/, Firefox: /Firefox|FxiOS/, Chrome: /Chrome|CriOS/, Safari: /Safari/ };
const SYSTEMS = { Android: /Android/, iOS: /iPhone|iPad/, macOS: /Mac OS/, Windows: /Windows/, Linux: /Linux/ };

function shortName(agent: string) {
  const among = (names: Record<string, RegExp>) => Object.keys(names).find((name) => names[name]?.test(agent));
  return [among(BROWSERS), among(SYSTEMS)].filter(Boolean).join(" · ") || agent || "–";
}

export function SignIns() {
  const { t } = useTranslation();
  const format = useFormat();
  const query = useQuery({ queryKey: ["signIns"], queryFn: () => body(api.GET("/api/v1/sessions/")) });
  const end = useMutation({
    mutationFn: (session_id: string) =>
      api.DELETE("/api/v1/sessions/{session_id}/", { params: { path: { session_id } } }),
    onSettled: () => query.refetch(),
  });
  return (
    <Card title={t("signIns.title")} hint={t("signIns.hint")} flush>
      <Loaded query={query}>
        {(signIns) => (
          <List
            label={t("signIns.title")}
            rows={signIns}
            rowKey={({ id }) => id}
            columns={[
              {
                title: t("signIns.browser"),
                cell: ({ user_agent }) => (
                  <Text truncate maw={180} title={user_agent}>
                    {shortName(user_agent)}
                  </Text>
                ),
              },
              { title: t("signIns.address"), cell: ({ address }) => address || "–" },
              { title: t("signIns.started"), cell: (each) => format.dateTime(each.creation_timestamp) },
              { title: t("signIns.seen"), cell: (each) => format.dateTime(each.last_activity) },
              {
                title: t("admin.actions"),
                right: true,
                cell: ({ id, current }) =>
                  current ? (
                    <Tag tone="accent">{t("signIns.current")}</Tag>
                  ) : (
                    <Button size="compact-xs" variant="default" onClick={() => end.mutate(id)}>
                      {t("signIns.end")}
                    </Button>
                  ),
              },
            ]}
          />
        )}
      </Loaded>
    </Card>
  );
}
