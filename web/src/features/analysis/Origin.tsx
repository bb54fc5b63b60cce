import { SimpleGrid, Stack } from "@mantine/core";
import { useTranslation } from "react-i18next";
import { Sources } from "@/features/site/Sources";
import type { Schemas } from "@/lib/api/client";
import { useByline, useFormat } from "@/lib/session";
import { Card } from "@/ui/Card";
import { Facts } from "@/ui/Facts";
import { Progress } from "./Progress";
import type { Analysis } from "./queries";
import { Warnings } from "./Warnings";

/** Where an analysis's variants come from: the file, what became of each of its records, and the reference data. */
export function Origin({ analysis, metadata }: { analysis: Analysis; metadata: Schemas["AnalysisMetadata"] }) {
  const { t } = useTranslation();
  const format = useFormat();
  const byline = useByline();
  const summary = metadata.import_summary;
  return (
    <Stack pb="md">
      {summary && <Warnings warnings={summary.warnings} />}
      <SimpleGrid cols={{ base: 1, lg: 3 }} style={{ alignItems: "stretch" }}>
        {summary && <Records summary={summary} />}
        <Card title={t("origin.file")}>
          <Facts
            facts={[
              [t("origin.fileName"), metadata.file_name],
              [t("origin.size"), format.bytes(metadata.file_size)],
              [t("origin.caller"), summary?.caller || t("common.unknown")],
              [t("analysis.uploaded"), byline(analysis.created_by, analysis.creation_timestamp)],
              [t("origin.checksum"), metadata.file_sha256],
            ]}
          />
        </Card>
        <Progress analysis={analysis} steps={metadata.steps} />
      </SimpleGrid>
      <Card title={t("origin.release", { release: metadata.release })} hint={t("release.scopeHint")} flush>
        <Sources sources={metadata.sources} />
      </Card>
    </Stack>
  );
}

function Records({ summary }: { summary: Schemas["IngestSummary"] }) {
  const { t } = useTranslation();
  const { number } = useFormat();
  const reasons = Object.entries(summary.records_skipped).map(([reason, count]): [string, string] => [
    t(`origin.reason.${reason}`, { defaultValue: reason }),
    number(count),
  ]);
  return (
    <Card title={t("origin.records")}>
      <Facts
        figures
        facts={[
          [t("origin.read"), number(summary.records_read)],
          [t("origin.kept"), number(summary.records_kept)],
          ...(reasons.length > 0 ? reasons : [[t("origin.skipped"), number(0)] as [string, string]]),
          [t("origin.variants"), number(summary.variants)],
        ]}
      />
    </Card>
  );
}
