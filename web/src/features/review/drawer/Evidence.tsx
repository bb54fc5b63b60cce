import { Anchor, Group, Spoiler, Text } from "@mantine/core";
import { useTranslation } from "react-i18next";
import { useFormat } from "@/lib/session";
import { Facts } from "@/ui/Facts";
import { List } from "@/ui/List";
import { Tag } from "@/ui/Tag";
import type { Variant } from "../queries";
import { ClinVarTag, Frequency, Stars, useConsequenceText } from "../values";
import { Section } from "./Section";

interface Props {
  variant: Variant;
}

type Figure = number | null | undefined;
const known = (value: Figure, write: (value: number) => string) => (typeof value === "number" ? write(value) : null);

export function ClinVar({ variant }: Props) {
  const { t } = useTranslation();
  const link = variant.clinvar_id && (
    <Anchor
      size="xs"
      target="_blank"
      rel="noreferrer"
      href={`https://www.ncbi.nlm.nih.gov/clinvar/variation/${encodeURIComponent(variant.clinvar_id)}/`}
    >
      {t("variant.clinvarRecord", { id: variant.clinvar_id })}
    </Anchor>
  );
  return (
    <Section title={t("field.clinvar")} aside={link}>
      {variant.clinvar?.length ? (
        <Group gap={6}>
          {variant.clinvar.map((term) => (
            <ClinVarTag key={term} term={term} />
          ))}
          <Stars count={variant.clinvar_stars ?? 0} />
        </Group>
      ) : (
        <Text c="dimmed">{t("variant.noClinvar")}</Text>
      )}
      {Boolean(variant.clinvar_conditions?.length) && (
        <Spoiler maxHeight={40} showLabel={t("common.showAll")} hideLabel={t("common.showLess")}>
          {variant.clinvar_conditions?.join("; ")}
        </Spoiler>
      )}
    </Section>
  );
}

export function Frequencies({ variant }: Props) {
  const { t } = useTranslation();
  const { number } = useFormat();
  return (
    <Section title={t("variant.frequencies")}>
      {variant.frequencies?.length ? (
        <List
          dense
          label={t("variant.frequencies")}
          rows={variant.frequencies}
          rowKey={(row) => row.source ?? ""}
          columns={[
            {
              title: t("release.source"),
              cell: (row) => (
                <>
                  {row.source} {row.filtered && <Tag title={t("variant.filteredHint")}>{t("variant.filtered")}</Tag>}
                </>
              ),
            },
            { title: t("field.public_freq"), right: true, cell: (row) => <Frequency value={row.af} /> },
            {
              title: t("variant.alleles"),
              right: true,
              cell: ({ ac, an }) => (typeof ac === "number" && an ? `${number(ac)} / ${number(an)}` : "–"),
            },
            { title: t("variant.homozygotes"), right: true, cell: (row) => known(row.homozygotes, number) ?? "–" },
          ]}
        />
      ) : (
        <Text c="dimmed">{t("variant.unknownFrequency")}</Text>
      )}
    </Section>
  );
}

export function Call({ variant }: Props) {
  const { t } = useTranslation();
  const { number, percent } = useFormat();
  const zygosity = variant.genotype_type ? t(`genotype.${variant.genotype_type}`) : t("common.unknown");
  return (
    <Section title={t("variant.call")}>
      <Facts
        facts={[
          [t("field.genotype_type"), variant.genotype ? `${zygosity} (${variant.genotype})` : zygosity],
          [t("field.depth"), known(variant.depth, number)],
          [t("field.alt_depth"), known(variant.alt_depth, number)],
          [t("field.fraction"), known(variant.fraction, percent)],
          [t("field.genotype_quality"), known(variant.genotype_quality, number)],
          [t("field.quality"), known(variant.quality, number)],
          [t("field.caller_filter"), variant.caller_filter],
          [t("field.input_id"), variant.input_id],
          [t("field.dbsnp"), variant.dbsnp],
        ]}
      />
    </Section>
  );
}

export function Transcripts({ variant }: Props) {
  const { t } = useTranslation();
  const consequenceText = useConsequenceText();
  return (
    <Section title={t("variant.transcripts")}>
      {!variant.transcripts?.length && <Text c="dimmed">{t("variant.noTranscript")}</Text>}
      {variant.transcripts?.map((effect) => (
        <div key={effect.transcript}>
          <Group gap={6}>
            <Text fw={550}>{effect.transcript}</Text>
            <Text c="dimmed">{effect.gene_symbol}</Text>
            {effect.transcript_preference && <Tag tone="accent">{t(`preference.${effect.transcript_preference}`)}</Tag>}
            {effect.flags?.split("&").includes("transcript_mismatch") && (
              <Tag tone="warning">{t("flag.transcript_mismatch")}</Tag>
            )}
          </Group>
          <Text>{[effect.hgvsc, effect.hgvsp].filter(Boolean).join(" · ")}</Text>
          <Text size="xs" c="dimmed">
            {[
              consequenceText(effect.seq_ontology?.split("&")),
              effect.exonic_pos && t("variant.exon", { number: effect.exonic_pos }),
              effect.intronic_pos && t("variant.intron", { number: effect.intronic_pos }),
            ]
              .filter(Boolean)
              .join(" · ")}
          </Text>
        </div>
      ))}
    </Section>
  );
}
