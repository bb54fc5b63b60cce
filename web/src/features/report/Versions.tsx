import { ActionIcon, Anchor, Group, Modal, Text, UnstyledButton } from "@mantine/core";
import { IconDownload } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { type Analysis, below } from "@/features/analysis/queries";
import { useAddress } from "@/lib/address";
import { api, body } from "@/lib/api/client";
import { useByline } from "@/lib/session";
import { Card } from "@/ui/Card";
import { List } from "@/ui/List";
import { Loaded } from "@/ui/Loaded";
import { type Version, versionAddress } from "./queries";
import classes from "./Report.module.css";
import { StatusTag } from "./StatusTag";

interface Props {
  analysis: Analysis;
  versions: Version[];
  shown?: Version;
}

export function Versions({ analysis, versions, shown }: Props) {
  const { t } = useTranslation();
  const byline = useByline();
  const [, change] = useAddress();
  const [history, setHistory] = useState(false);
  if (versions.length === 0) return null;
  const open = (
    <Anchor component="button" type="button" onClick={() => setHistory(true)}>
      {t("reporting.history")}
    </Anchor>
  );
  return (
    <Card title={t("reporting.versions")} actions={open} flush>
      <ul className={classes.rows}>
        {versions.map((version) => (
          <li key={version.id} className={classes.row}>
            <UnstyledButton
              className={classes.name}
              aria-current={version.id === shown?.id}
              onClick={() => change({ version: version === versions[0] ? undefined : String(version.number) })}
            >
              <Group gap={6} wrap="nowrap">
                <Text fw={600}>{t("reporting.version", { number: version.number })}</Text>
                <StatusTag status={version.status} />
                <Text size="xs" c="dimmed" tt="uppercase">
                  {version.lang}
                </Text>
              </Group>
              <Text size="xs" c="dimmed" truncate>
                {byline(version.frozen_by ?? version.created_by, version.frozen_timestamp ?? version.lastmod_timestamp)}
              </Text>
            </UnstyledButton>
            {version.frozen && (
              <ActionIcon
                component="a"
                href={versionAddress(version, "download/")}
                download
                mr={4}
                variant="subtle"
                color="gray"
                aria-label={t("reporting.pdfOf", { number: version.number })}
              >
                <IconDownload size={16} aria-hidden />
              </ActionIcon>
            )}
          </li>
        ))}
      </ul>
      <Modal
        opened={history}
        onClose={() => setHistory(false)}
        title={t("reporting.history")}
        size="lg"
        closeButtonProps={{ "aria-label": t("common.close") }}
      >
        <History analysis={analysis} />
      </Modal>
    </Card>
  );
}

function History({ analysis }: { analysis: Analysis }) {
  const { t } = useTranslation();
  const byline = useByline();
  const history = useQuery({
    queryKey: ["analysis", analysis.hash, "reportHistory"],
    gcTime: 0,
    queryFn: () => body(api.GET("/api/v1/analyses/{hash}/report_history/", { params: below(analysis) })),
  });
  return (
    <Loaded query={history} failure={t("reporting.fetchError")}>
      {(events) => (
        <List
          dense
          label={t("reporting.history")}
          rows={events}
          rowKey={(event) => events.indexOf(event)}
          columns={[
            { title: t("reporting.versionColumn"), cell: (event) => event.number },
            { title: t("reporting.step"), cell: (event) => t(`reporting.event.${event.action}`) },
            { title: t("reporting.byWhom"), cell: (event) => byline(event.created_by, event.creation_timestamp) },
          ]}
        />
      )}
    </Loaded>
  );
}
