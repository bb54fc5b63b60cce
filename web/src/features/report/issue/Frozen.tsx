import { Anchor, Button, Group, Menu, Stack, Text, Title } from "@mantine/core";
import { IconChevronDown, IconDownload, IconFileText } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import type { Analysis } from "@/features/analysis/queries";
import { judgedKey } from "@/features/review/queries";
import { api, body } from "@/lib/api/client";
import { errorText } from "@/lib/i18n";
import { useByline, useCan } from "@/lib/session";
import { Card } from "@/ui/Card";
import { Empty } from "@/ui/Empty";
import { Loaded } from "@/ui/Loaded";
import { Notice } from "@/ui/Notice";
import { Pages } from "../Pages";
import { of, previewQuery, useStep, type Version, versionAddress } from "../queries";
import classes from "../Report.module.css";
import { AmendDialog, ReleaseDialog, release, TranslateDialog } from "./Afterwards";

const DIALOGS = { amend: AmendDialog, translate: TranslateDialog, release: ReleaseDialog };

interface Props {
  analysis: Analysis;
  version: Version;
  hasDraft: boolean;
  list: ReactNode;
}

export function Frozen({ analysis, version, hasDraft, list }: Props) {
  const { t } = useTranslation();
  const [asked, ask] = useState<keyof typeof DIALOGS>();
  const inForce = version.status === "frozen";
  const mayAct = useCan("edit") && inForce;
  const Asked = asked && DIALOGS[asked];
  const offer = (step: keyof typeof DIALOGS) => (
    <Button variant="default" onClick={() => ask(step)}>
      {t(`reporting.${step}`)}
    </Button>
  );
  return (
    <div className={classes.workspace}>
      <Group gap="xs">
        <Title order={2} mr="auto">
          {t("reporting.frozenTitle", { number: version.number })}
        </Title>
        {mayAct && !hasDraft && offer("translate")}
        {mayAct && !hasDraft && offer("amend")}
        {mayAct && version.signed_by && offer("release")}
        <Menu position="bottom-end">
          <Menu.Target>
            <Button variant="default" rightSection={<IconChevronDown size={14} aria-hidden />}>
              {t("reporting.export")}
            </Button>
          </Menu.Target>
          <Menu.Dropdown>
            {(["json", "fhir"] as const).map((format) => (
              <Menu.Item key={format} component="a" download href={versionAddress(version, `export/?format=${format}`)}>
                {t(`reporting.formats.${format}`)}
              </Menu.Item>
            ))}
          </Menu.Dropdown>
        </Menu>
        <Button
          component="a"
          href={versionAddress(version, "download/")}
          download
          leftSection={<IconDownload size={16} aria-hidden />}
        >
          {t("reporting.download")}
        </Button>
      </Group>
      <div className={classes.notices}>
        {inForce ? (
          <Changes analysis={analysis} version={version} />
        ) : (
          <Notice tone="warning">{t("reporting.superseded")}</Notice>
        )}
      </div>
      <div className={classes.columns}>
        <div className={classes.column}>
          {list}
          <Record analysis={analysis} version={version} />
        </div>
        <Loaded query={useQuery(previewQuery(analysis, version))} failure={t("reporting.fetchError")}>
          {(preview) =>
            preview?.pages.length ? (
              <Pages pages={preview.pages} lang={version.lang} />
            ) : (
              <Empty icon={IconFileText} title={t("reporting.noPages")} text={t("reporting.noPagesText")} />
            )
          }
        </Loaded>
      </div>
      {Asked && <Asked analysis={analysis} version={version} onClose={() => ask(undefined)} />}
    </div>
  );
}

function Changes({ analysis, version }: Pick<Props, "analysis" | "version">) {
  const { t } = useTranslation();
  const { data: changes, error } = useQuery({
    queryKey: [...judgedKey(analysis), "report", "changes", version.id],
    gcTime: 0,
    queryFn: () => body(api.GET("/api/v1/report_versions/{report_version_id}/changes/", { params: of(version) })),
  });
  if (error) return <Notice tone="warning">{t("common.stale", { cause: errorText(error) })}</Notice>;
  if (!changes) return null;
  if (changes.length === 0) return <Notice tone="accent">{t("reporting.current", { number: version.number })}</Notice>;
  const lines = new Set(changes.map((change) => t("reporting.change", change)));
  return (
    <Notice tone="warning">
      {t("reporting.changedSince")}
      {[...lines].map((line) => (
        <div key={line}>{line}</div>
      ))}
    </Notice>
  );
}

function Record({ analysis, version }: Pick<Props, "analysis" | "version">) {
  const { t } = useTranslation();
  const byline = useByline();
  const canEdit = useCan("edit");
  const withdraw = useStep(analysis, (customer: number) => release(version, customer, true));
  const fact = (label: string, value: ReactNode) =>
    value && (
      <div style={{ overflowWrap: "anywhere" }}>
        <Text size="xs" c="dimmed">
          {label}
        </Text>
        {value}
      </div>
    );
  const customers = version.released_to.map(({ id, name }) => (
    <Group key={id} gap="xs" justify="space-between">
      {name}
      {canEdit && (
        <Anchor component="button" type="button" size="xs" onClick={() => withdraw.mutate(id)}>
          {t("reporting.withdraw")}
        </Anchor>
      )}
    </Group>
  ));
  return (
    <Card title={t("reporting.record")}>
      <Stack gap="sm">
        {fact(t("reporting.authors"), version.authors.join(", "))}
        {fact(t("reporting.signedBy"), version.signed_timestamp && byline(version.signed_by, version.signed_timestamp))}
        {fact(t("reporting.reason"), version.reason)}
        {fact(t("reporting.releasedTo"), customers.length > 0 && customers)}
        {fact(t("reporting.checksum"), <Text size="xs">{version.sha256}</Text>)}
      </Stack>
    </Card>
  );
}
