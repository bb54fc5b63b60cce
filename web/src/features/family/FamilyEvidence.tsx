import { Anchor, Button, Group, Stack, Text } from "@mantine/core";
import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { type Analysis, below } from "@/features/analysis/queries";
import { explanationQuery } from "@/features/classification/queries";
import { Section } from "@/features/review/drawer/Section";
import { useCanJudge } from "@/features/review/judging/useCanJudge";
import { judgedKey, subject } from "@/features/review/queries";
import { useAddress } from "@/lib/address";
import { api, body, type Schemas } from "@/lib/api/client";
import { useFormat } from "@/lib/session";
import { ClassTag } from "@/ui/ClassTag";
import { List } from "@/ui/List";
import { Loaded } from "@/ui/Loaded";
import { Tag } from "@/ui/Tag";
import { evidenceQuery } from "./queries";
import { roleText } from "./words";

type Evidence = Schemas["FamilyEvidence"];

interface Props {
  analysis: Analysis;
  hash: string;
}

/** The drawer's section on the other samples, the gene's other hits, and the codes that they suggest. */
export function FamilyEvidence({ analysis, hash }: Props) {
  const { t } = useTranslation();
  const query = useQuery(evidenceQuery(analysis, hash));
  const { genotypes = [], partners = [], deletions = [], suggestions = [], parental_origin } = query.data ?? {};
  if (!query.isError && genotypes.length + partners.length + deletions.length + suggestions.length === 0) return null;
  return (
    <Section
      title={t("familyEvidence.title")}
      aside={parental_origin && <Tag>{t(`parentalOrigin.${parental_origin}`)}</Tag>}
    >
      <Loaded query={query} inPlace>
        {(evidence) => (
          <Stack gap="xs">
            {genotypes.length > 0 && <Genotypes genotypes={genotypes} />}
            {partners.length + deletions.length > 0 && <Hits evidence={evidence} />}
            {suggestions.map((suggestion) => (
              <Suggestion key={suggestion.code} {...{ analysis, hash, suggestion }} />
            ))}
          </Stack>
        )}
      </Loaded>
    </Section>
  );
}

function Genotypes({ genotypes }: Pick<Evidence, "genotypes">) {
  const { t } = useTranslation();
  const format = useFormat();
  function reads({ alt_depth, depth }: Evidence["genotypes"][number]) {
    if (depth === null) return "";
    if (alt_depth === null) return format.number(depth);
    const count = t("familyEvidence.readCount", { alt: alt_depth, depth });
    return alt_depth > 0 && depth > 0 ? `${count} (${format.percent(alt_depth / depth)})` : count;
  }
  return (
    <List
      dense
      label={t("field.family_genotypes")}
      rows={genotypes}
      rowKey={({ role }) => role}
      columns={[
        { title: t("multisample.sample"), cell: (g) => <span title={g.sample_name}>{roleText(g.role)}</span> },
        {
          title: t("familyEvidence.genotype"),
          cell: (g) => (
            <Group gap={6} title={t(`familyEvidence.source.${g.source}`)}>
              {t(`memberGenotype.${g.genotype}`)}
              {!g.sure && g.genotype !== "unknown" && (
                <Tag tone="warning" title={t("familyEvidence.unsureHint")}>
                  {t("familyEvidence.unsure")}
                </Tag>
              )}
              {g.heterozygous_male && (
                <Tag tone="warning" title={t("familyEvidence.heterozygousMaleHint")}>
                  {t("familyEvidence.heterozygousMale")}
                </Tag>
              )}
              {g.source !== "call" && (
                <Text span size="xs" c="dimmed">
                  {t(`familyEvidence.source.${g.source}`)}
                </Text>
              )}
            </Group>
          ),
        },
        { title: t("familyEvidence.reads"), right: true, cell: reads },
      ]}
    />
  );
}

function Phase({ phase, phased_by }: Pick<Evidence["partners"][number], "phase" | "phased_by">) {
  const { t } = useTranslation();
  const text = t(`familyEvidence.phase.${phase ?? "unknown"}`);
  return (
    <Tag tone={phase === "trans" ? "accent" : "neutral"}>
      {phased_by ? t(`familyEvidence.by.${phased_by}`, { phase: text }) : text}
    </Tag>
  );
}

function Hits({ evidence: { partners, deletions } }: { evidence: Evidence }) {
  const { t } = useTranslation();
  const [, change] = useAddress();
  return (
    <Stack gap={4}>
      <Text size="xs" c="dimmed">
        {t("familyEvidence.others")}
      </Text>
      {deletions.map(({ chrom, start, end, caller, ...phased }) => (
        <Group key={`${start}-${end}-${caller}`} gap={6} justify="space-between">
          <Text title={caller}>{t("familyEvidence.deletion", { chrom, start, end })}</Text>
          <Phase {...phased} />
        </Group>
      ))}
      {partners.map(({ variant, excluded, ...phased }) => (
        <Group key={variant.variant_hash} gap={6}>
          <Anchor
            component="button"
            type="button"
            maw={190}
            truncate
            onClick={() => change({ variant: variant.variant_hash }, "push")}
          >
            {variant.hgvsc ?? variant.variant_id}
          </Anchor>
          <ClassTag value={variant.my_verdict ?? variant.acmg} />
          <Group gap={6} ml="auto">
            {excluded && phased.phase !== "cis" && <Tag tone="warning">{t("familyEvidence.excluded")}</Tag>}
            <Phase {...phased} />
          </Group>
        </Group>
      ))}
    </Stack>
  );
}

/** One de novo observation counts once. */
const REPLACES: Partial<Record<string, string>> = { PS2: "PM6", PM6: "PS2" };

function Suggestion({ analysis, hash, suggestion }: Props & { suggestion: Evidence["suggestions"][number] }) {
  const { t } = useTranslation();
  const cache = useQueryClient();
  const canEdit = useCanJudge(analysis);
  const { code, strength, relatives } = suggestion;
  const history = useQuery(explanationQuery(analysis, hash)).data?.case_evidence;
  const saved = history?.[0];
  const decided = saved?.changes.find((change) => change.code === code);
  const reason = t(`familyEvidence.why.${suggestion.reason}`, { relatives });
  const accept = useMutation({
    mutationFn() {
      const kept = saved?.changes.filter((change) => change.code !== REPLACES[code]) ?? [];
      const changes = [...kept, { code, strength, reason }];
      const request = { ...subject(analysis, hash), changes, replaces: saved?.id ?? 0 };
      return body(api.POST("/api/v1/analyses/{hash}/case_evidence/", { params: below(analysis), body: request }));
    },
    onSettled: () => cache.invalidateQueries({ queryKey: judgedKey(analysis) }),
  });
  return (
    <div>
      <Group justify="space-between">
        <Text fw={550}>
          {t("familyEvidence.code", { code, strength: t(`acmgStrength.${decided?.strength ?? strength}`) })}
        </Text>
        {decided ? (
          decided.strength !== "none" && <Tag tone="success">{t("familyEvidence.accepted")}</Tag>
        ) : canEdit ? (
          <Button
            size="compact-xs"
            variant="default"
            aria-label={t("familyEvidence.acceptCode", { code })}
            disabled={!history}
            loading={accept.isPending}
            onClick={() => accept.mutate()}
          >
            {t("familyEvidence.accept")}
          </Button>
        ) : (
          <Tag>{t("familyEvidence.suggested")}</Tag>
        )}
      </Group>
      <Text size="xs" c="dimmed">
        {reason}
      </Text>
    </div>
  );
}
