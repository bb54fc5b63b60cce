import { Accordion, Button, Group, Text } from "@mantine/core";
import { IconDatabaseOff } from "@tabler/icons-react";
import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { Link, useSearchParams } from "react-router";
import { api } from "@/lib/api/client";
import { noticeSuccess } from "@/lib/notices";
import { useCan, useFormat } from "@/lib/session";
import { Card } from "@/ui/Card";
import { Empty } from "@/ui/Empty";
import { Loaded } from "@/ui/Loaded";
import { Tag } from "@/ui/Tag";
import { InstallDialog, useStartInstall } from "./InstallDialog";
import { InstallProgress } from "./InstallProgress";
import { installQuery, releasesQuery } from "./queries";
import { Sources } from "./Sources";

function InstallActions() {
  const { t } = useTranslation();
  const [search, setSearch] = useSearchParams();
  const running = useQuery(installQuery).data?.state === "running";
  const hasReal = useQuery(releasesQuery).data?.some((release) => !release.synthetic);
  const update = useStartInstall();
  return (
    <Group gap="xs" wrap="nowrap" flex="none">
      {hasReal && (
        <Button
          variant="default"
          disabled={running}
          onClick={() => update.mutate({ source: "update", kinds: ["clinvar"] })}
        >
          {t("install.updateClinvar")}
        </Button>
      )}
      <Button disabled={running} onClick={() => setSearch("install")}>
        {t("install.open")}
      </Button>
      {search.has("install") && <InstallDialog onClose={() => setSearch("", { replace: true })} />}
    </Group>
  );
}

function Activate({ release }: { release: string }) {
  const { t } = useTranslation();
  const cache = useQueryClient();
  const activate = useMutation({
    mutationFn: () => api.POST("/api/v1/reference_activation/", { body: { release } }),
    onSuccess() {
      noticeSuccess(t("install.activated", { release }));
      return cache.invalidateQueries(releasesQuery);
    },
  });
  return (
    <Group justify="space-between" wrap="nowrap" px={20} pb="sm">
      <Text c="dimmed">{t("install.activateHint")}</Text>
      <Button
        component={Link}
        to={`/reanalysis?tab=preview&release=${release}`}
        size="xs"
        variant="default"
        flex="none"
        ml="auto"
      >
        {t("preview.link")}
      </Button>
      <Button size="xs" flex="none" loading={activate.isPending} onClick={() => activate.mutate()}>
        {t("install.activate")}
      </Button>
    </Group>
  );
}

export function Releases() {
  const { t } = useTranslation();
  const format = useFormat();
  const manages = useCan("manage_reference");
  return (
    <Card title={t("release.title")} hint={t("release.hint")} actions={manages && <InstallActions />} flush>
      {manages && <InstallProgress />}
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
                  {manages && !release.synthetic && release.active_for.length < release.assemblies.length && (
                    <Activate release={release.id} />
                  )}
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
