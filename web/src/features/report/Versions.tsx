import { Button, Group, Stack, Text } from "@mantine/core";
import { IconDownload, IconLock } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import type { Analysis } from "@/features/analysis/queries";
import { useByline } from "@/lib/session";
import { Card } from "@/ui/Card";
import { Loaded } from "@/ui/Loaded";
import { Tag } from "@/ui/Tag";
import { downloadAddress, versionsQuery } from "./queries";

export function Versions({ analysis }: { analysis: Analysis }) {
  const { t } = useTranslation();
  const byline = useByline();
  return (
    <Card title={t("report.versions")} hint={t("report.versionsHint")}>
      <Loaded query={useQuery(versionsQuery(analysis))}>
        {(versions) => (
          <Stack>
            {versions.length === 0 && <Text c="dimmed">{t("report.noVersions")}</Text>}
            {versions.map((version) => (
              <Group key={version.id} justify="space-between" wrap="nowrap">
                <div>
                  <Group gap="xs">
                    <Text fw={600}>{t("report.version", { number: version.number })}</Text>
                    <Tag>
                      <IconLock size={12} aria-hidden />
                      {t("report.frozen")}
                    </Tag>
                  </Group>
                  <Text size="xs" c="dimmed">
                    {byline(version.frozen_by, version.frozen_timestamp ?? version.creation_timestamp)}
                  </Text>
                </div>
                <Button
                  component="a"
                  href={downloadAddress(version)}
                  download
                  size="xs"
                  flex="none"
                  variant="default"
                  leftSection={<IconDownload size={14} aria-hidden />}
                  aria-label={t("report.pdfOf", { number: version.number })}
                >
                  {t("report.pdf")}
                </Button>
              </Group>
            ))}
          </Stack>
        )}
      </Loaded>
    </Card>
  );
}
