import { Accordion, Group, Text } from "@mantine/core";
import { IconDatabaseOff } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { useFormat } from "@/lib/session";
import { Card } from "@/ui/Card";
import { Empty } from "@/ui/Empty";
import { Loaded } from "@/ui/Loaded";
import { Tag } from "@/ui/Tag";
import { releasesQuery } from "./queries";
import { Sources } from "./Sources";

export function Releases() {
  const { t } = useTranslation();
  const format = useFormat();
  return (
    <Card title={t("release.title")} hint={t("release.hint")} flush>
      <Loaded query={useQuery(releasesQuery)}>
        {(releases) => (
          <Accordion mb={-1} styles={{ content: { padding: 0 }, item: { borderColor: "var(--border)" } }}>
            {releases.length === 0 && (
              <Empty icon={IconDatabaseOff} title={t("release.none")} text={t("release.noneText")} />
            )}
            {releases.map((release) => (
              <Accordion.Item key={release.id} value={release.id}>
                <Accordion.Control px={20}>
                  <Group gap="xs">
                    <Text fw={550}>{release.id}</Text>
                    {release.synthetic && <Tag tone="warning">{t("common.invented")}</Tag>}
                    {release.active_for.map((assembly) => (
                      <Tag key={assembly} tone="success">
                        {t("release.active", { assembly })}
                      </Tag>
                    ))}
                    <Text c="dimmed" ml="auto" mr="sm">
                      {format.dateTime(release.creation_timestamp)}
                    </Text>
                  </Group>
                </Accordion.Control>
                <Accordion.Panel>
                  <Sources sources={release.sources} />
                </Accordion.Panel>
              </Accordion.Item>
            ))}
          </Accordion>
        )}
      </Loaded>
    </Card>
  );
}
