import { Anchor, Checkbox, Group, Stack, Text } from "@mantine/core";
import { IconEyeOff, IconListSearch } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import type { Analysis } from "@/features/analysis/queries";
import { isTumour } from "@/features/oncology/queries";
import { useMark } from "@/features/review/judgements";
import { useCanJudge } from "@/features/review/judging/useCanJudge";
import { isDoubt } from "@/features/review/terms";
import { useGenotypeText } from "@/features/review/values";
import { useAddress } from "@/lib/address";
import type { Schemas } from "@/lib/api/client";
import { Card } from "@/ui/Card";
import { ClassTag } from "@/ui/ClassTag";
import { Empty } from "@/ui/Empty";
import { List } from "@/ui/List";
import { Loaded } from "@/ui/Loaded";
import { Notice } from "@/ui/Notice";
import { Tag } from "@/ui/Tag";
import { secondaryQuery } from "./queries";

type Finding = Schemas["ReviewSecondaryFinding"];

const STATUS_TONES = {
  reportable: "accent",
  phase_unknown: "warning",
  genotype_unknown: "warning",
  carrier: "neutral",
} as const;

const shownClass = ({ variant }: Finding) => variant.my_verdict ?? variant.acmg;

function Name({ finding: { variant } }: { finding: Finding }) {
  const { t } = useTranslation();
  const [, change] = useAddress();
  const genotype = useGenotypeText(variant);
  return (
    <>
      <Anchor
        component="button"
        type="button"
        fw={600}
        ta="left"
        style={{ overflowWrap: "anywhere" }}
        onClick={() => change({ tab: undefined, variant: variant.variant_hash }, "push")}
      >
        {[variant.gene_symbol, variant.hgvsc ?? variant.variant_id].filter(Boolean).join(" ")}
      </Anchor>
      <Text size="xs" c="dimmed">
        {[variant.hgvsp, genotype].filter(Boolean).join(" · ")}
      </Text>
      <Group gap={4}>
        {variant.flags?.filter(isDoubt).map((flag) => (
          <Tag key={flag} tone="warning">
            {t(`flag.${flag}`)}
          </Tag>
        ))}
      </Group>
    </>
  );
}

function Mark({ analysis, finding }: { analysis: Analysis; finding: Finding }) {
  const { t } = useTranslation();
  const { report_type: type, hgvsc, variant_id: id } = finding.variant;
  const { marked, save } = useMark(analysis, finding.variant);
  return (
    <Checkbox
      size="xs"
      label={type && t(`finding.${type}`)}
      aria-label={t("secondary.mark", { variant: `${finding.gene_symbol} ${hgvsc ?? id}` })}
      disabled={!useCanJudge(analysis)}
      checked={marked}
      onChange={(event) => save({ report_checkbox: event.currentTarget.checked, type: "secondary" })}
    />
  );
}

function Noted({ note, children }: { note: string; children: ReactNode }) {
  return (
    <Stack gap={2} align="flex-start">
      {children}
      <Text size="xs" c="dimmed">
        {note}
      </Text>
    </Stack>
  );
}

function Findings({ analysis, findings }: { analysis: Analysis; findings: Finding[] }) {
  const { t } = useTranslation();
  return (
    <List
      label={t("secondary.title")}
      rows={findings.toSorted((a, b) => Number(a.status === "carrier") - Number(b.status === "carrier"))}
      rowKey={(finding) => finding.variant.variant_hash}
      columns={[
        { title: t("report.variant"), cell: (finding) => <Name finding={finding} /> },
        { title: t("secondary.diseases"), cell: (finding) => finding.diseases.join("; ") },
        {
          title: t("calculator.class"),
          cell: (finding) => (
            <Noted note={t(`secondaryBasis.${finding.basis}`)}>
              <ClassTag value={shownClass(finding)} long />
            </Noted>
          ),
        },
        {
          title: t("secondary.rule"),
          cell: ({ status, rule, wording }) => (
            <Noted note={t(`secondaryRule.${rule}`, { wording })}>
              <Tag tone={STATUS_TONES[status]}>{t(`secondaryStatus.${status}`)}</Tag>
            </Noted>
          ),
        },
        { title: t("sample.report"), cell: (finding) => <Mark analysis={analysis} finding={finding} /> },
      ]}
    />
  );
}

/** What ACMG's list of secondary findings finds, by each gene's own rule. */
export function SecondaryFindings({ analysis }: { analysis: Analysis }) {
  const { t } = useTranslation();
  return (
    <Loaded query={useQuery(secondaryQuery(analysis))} inPlace>
      {({ consent, list, findings }) => (
        <Stack>
          {consent === "unknown" && list && <Notice tone="warning">{t("secondary.noConsent")}</Notice>}
          <Card title={t("secondary.title")} hint={list ? t("secondary.hint", { list }) : undefined} flush>
            {consent === "refused" ? (
              <Empty icon={IconEyeOff} title={t("secondary.refused")} text={t("secondary.withheld")} />
            ) : findings.length > 0 ? (
              <Findings analysis={analysis} findings={findings} />
            ) : (
              <Empty
                icon={IconListSearch}
                title={t(list ? "secondary.none" : "secondary.noList")}
                text={t(list ? "secondary.noneText" : "secondary.noListText")}
              />
            )}
          </Card>
        </Stack>
      )}
    </Loaded>
  );
}

/** Says that findings are withheld, whether or not there are any. */
export function WithheldNotice({ analysis }: { analysis: Analysis }) {
  const { t } = useTranslation();
  const refused = useQuery(secondaryQuery(analysis)).data?.consent === "refused";
  const spared = isTumour(analysis) ? ` ${t("secondary.tumour")}` : "";
  return refused && <Notice tone="accent">{`${t("secondary.refused")}. ${t("secondary.withheld")}${spared}`}</Notice>;
}
