import { Anchor, Group, NativeSelect, Text } from "@mantine/core";
import { IconSearchOff } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { Link } from "react-router";
import { variantName, variantPath } from "@/features/variant/queries";
import { pageChange, pageIn, useAddress } from "@/lib/address";
import { statusOf } from "@/lib/api/problem";
import { errorText } from "@/lib/i18n";
import { fold } from "@/lib/text";
import { Card } from "@/ui/Card";
import { ClassTag } from "@/ui/ClassTag";
import { Empty } from "@/ui/Empty";
import { List } from "@/ui/List";
import { Loaded } from "@/ui/Loaded";
import { Pager } from "@/ui/Pager";
import { ClinVarTag, Frequency, Stars, useConsequenceText } from "../values";
import { HitCard } from "./HitCard";
import { type GenomeVersion, type Hit, SEARCH_PAGE_SIZE, searchQuery } from "./queries";

const MOST_CARDS = 6;
const CHOICES = {
  clinvar: ["pathogenic", "uncertain", "benign"],
  change_type: ["snv", "insertion", "deletion", "delins"],
  ordering: ["-clinvar", "-clinvar_stars"],
} as const;

/** A few alleles in full, or many in a list. */
export function Results({ name, version }: { name: string; version: GenomeVersion }) {
  const { t } = useTranslation();
  const [params, change] = useAddress();
  const page = pageIn(params);
  const chosen = {
    clinvar: CHOICES.clinvar.find((value) => value === params.get("clinvar")),
    change_type: CHOICES.change_type.find((value) => value === params.get("change_type")),
    ordering: CHOICES.ordering.find((value) => value === params.get("ordering")),
  };
  const query = useQuery({
    ...searchQuery(version, name, { ...chosen, page, synthetic: params.has("synthetic") }),
    placeholderData: (last, asked) => (asked?.queryKey[1] === version && asked.queryKey[2] === name ? last : undefined),
  });
  const none = (text: string) => <Empty icon={IconSearchOff} title={t("search.none")} text={text} />;
  if (statusOf(query.error) === 400) return <Card>{none(errorText(query.error))}</Card>;

  const selects = (["clinvar", "change_type", "ordering"] as const).map((key) => (
    <NativeSelect
      key={key}
      size="xs"
      aria-label={t(`known.${key}`)}
      value={chosen[key] ?? ""}
      data={[
        { value: "", label: t(`known.any.${key}`) },
        ...CHOICES[key].map((value) => ({ value, label: t(`known.choice.${value}`) })),
      ]}
      onChange={({ target }) => change({ [key]: target.value, page: undefined })}
    />
  ));
  return (
    <Loaded query={query} inPlace>
      {({ count, results }) =>
        results.length > 0 && count <= MOST_CARDS && !chosen.clinvar && !chosen.change_type ? (
          results.map((hit) => <HitCard key={hit.variant.variant_hash} hit={hit} assembly={hit.assembly} />)
        ) : (
          <Card
            flush
            title={t("known.title", { name: symbolFor(name, results) })}
            actions={<Group gap="xs">{selects}</Group>}
          >
            {count > 0 ? <Hits hits={results} /> : none(t("known.none"))}
            <Pager page={page} size={SEARCH_PAGE_SIZE} count={count} onChange={(to) => change(pageChange(to))} />
          </Card>
        )
      }
    </Loaded>
  );
}

/** A gene as it is written, if that is what was typed. */
const symbolFor = (name: string, hits: Hit[]) =>
  hits.map(({ variant }) => variant.gene_symbol).find((symbol) => symbol && fold(symbol) === fold(name)) ?? name;

function Hits({ hits }: { hits: Hit[] }) {
  const { t } = useTranslation();
  const consequenceText = useConsequenceText();
  return (
    <List
      label={t("route.variants")}
      rows={hits}
      rowKey={({ variant }) => variant.variant_hash}
      columns={[
        {
          title: t("known.variant"),
          cell: (hit) => (
            <>
              <Anchor component={Link} to={variantPath({ ...hit, ...hit.variant })} lineClamp={1} maw={320}>
                {variantName(hit.variant)}
              </Anchor>
              <Text size="xs" c="dimmed" lineClamp={1} maw={320}>
                {hit.variant.hgvsp ?? hit.variant.variant_id}
              </Text>
            </>
          ),
        },
        {
          title: t("field.seq_ontology"),
          cell: ({ variant }) => <Text lineClamp={2}>{consequenceText(variant.seq_ontology)}</Text>,
        },
        {
          title: t("field.clinvar"),
          cell: ({ variant }) =>
            variant.clinvar?.[0] && (
              <Group gap={6} wrap="nowrap">
                <ClinVarTag term={variant.clinvar[0]} />
                <Stars count={variant.clinvar_stars ?? 0} />
              </Group>
            ),
        },
        { title: t("field.acmg"), cell: ({ variant }) => <ClassTag value={variant.acmg} /> },
        {
          title: t("field.public_freq"),
          right: true,
          cell: ({ variant }) => <Frequency value={variant.public_freq} />,
        },
      ]}
    />
  );
}
