import { Button, Checkbox, Group, NativeSelect } from "@mantine/core";
import { useTranslation } from "react-i18next";
import type { Analysis } from "@/features/analysis/queries";
import type { Schemas } from "@/lib/api/client";
import { Notice } from "@/ui/Notice";
import { useMark } from "../judgements";
import { useCanJudge } from "../judging/useCanJudge";
import type { Details } from "../queries";
import { FINDING_TYPES } from "../terms";
import { Section } from "./Section";

export function ReportMark({ analysis, details }: { analysis: Analysis; details: Details }) {
  const { t } = useTranslation();
  const disabled = !useCanJudge(analysis);
  const { variant, standing, report_checkbox: stored } = details;
  const mark = useMark(analysis, variant);
  const save = (change: Partial<Schemas["ReviewNewMark"]>) =>
    mark.save({
      report_checkbox: true,
      type: stored?.type,
      transcript_id: stored?.transcript_id,
      replaces: stored?.id ?? 0,
      ...change,
    });
  const transcripts = variant.transcripts?.flatMap((effect) => effect.transcript ?? []) ?? [];

  const box = (
    <Checkbox
      size="xs"
      styles={{ label: { fontSize: 13 } }}
      label={t("variant.mark")}
      disabled={disabled}
      checked={mark.marked}
      onChange={(event) => save({ report_checkbox: event.currentTarget.checked })}
    />
  );
  const confirm = !disabled && (
    <Button size="compact-xs" variant="default" onClick={() => save({})}>
      {t("report.confirm")}
    </Button>
  );
  return (
    <Section title={t("sample.report")} aside={box}>
      {stored && (
        <Group grow gap="xs">
          <NativeSelect
            size="xs"
            aria-label={t("report.findingType")}
            disabled={disabled}
            data={FINDING_TYPES.map((value) => ({ value, label: t(`finding.${value}`) }))}
            value={stored.type}
            onChange={(event) => save({ type: FINDING_TYPES[event.currentTarget.selectedIndex] })}
          />
          {transcripts.length > 1 && (
            <NativeSelect
              size="xs"
              aria-label={t("report.transcript")}
              disabled={disabled}
              data={[...new Set(transcripts)]}
              value={stored.transcript_id}
              onChange={(event) => save({ transcript_id: event.currentTarget.value })}
            />
          )}
        </Group>
      )}
      {stored && stored.pathogenicity !== standing.pathogenicity && (
        <Notice tone="warning" action={confirm}>
          {t("report.unconfirmed")}
        </Notice>
      )}
    </Section>
  );
}
