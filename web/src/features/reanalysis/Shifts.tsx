import { Anchor, Group, Text } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { Link } from "react-router";
import { AmpTag, LevelTag, OncogenicityTag, oncogenicityOf } from "@/features/oncology/tags";
import { CLINVAR_TERMS } from "@/features/review/terms";
import { ClinVarTag } from "@/features/review/values";
import { ClassTag } from "@/ui/ClassTag";
import { List } from "@/ui/List";
import { Tag } from "@/ui/Tag";
import { Remark } from "./Entry";
import { type Brief, casePath, type Shift, type Snapshot, variantSearch } from "./queries";

const AT_FIRST = 8;

export const nameOf = ({ gene_symbol, hgvsc, variant_id }: Snapshot) =>
  [gene_symbol, hgvsc || variant_id].filter(Boolean).join(" ");

export function VariantLink({ analysis, variant }: { analysis: Brief; variant: Snapshot }) {
  const { t } = useTranslation();
  const genotype = variant.genotype_type && t(`genotype.${variant.genotype_type}`, { defaultValue: "" });
  return (
    <>
      <Anchor component={Link} to={casePath(analysis, variantSearch(variant))} fw={550}>
        {nameOf(variant)}
      </Anchor>
      <Text size="xs" c="dimmed">
        {[variant.hgvsp, genotype, variant.failed && t("shift.failed")].filter(Boolean).join(" · ")}
      </Text>
    </>
  );
}

const asOncogenicity = (variant: Snapshot | undefined, value: string) =>
  variant?.actionability && !variant.form ? oncogenicityOf(value) : undefined;

function Reported({ variant, value }: { variant?: Snapshot; value: string }) {
  const { t } = useTranslation();
  const oncogenicity = asOncogenicity(variant, value);
  const printed = oncogenicity ? t(`oncogenicity.${oncogenicity}`) : value;
  return <Tag tone="warning">{value === "none" ? t("shift.reported") : t("shift.reportedAs", { class: printed })}</Tag>;
}

/** A small variant's class in a tumour is its oncogenicity. */
export function ClassOf({ variant, value }: { variant: Snapshot; value: string }) {
  const oncogenicity = asOncogenicity(variant, value);
  return oncogenicity ? <OncogenicityTag value={oncogenicity} /> : <ClassTag value={value} />;
}

/** What the program, ClinVar and the site say of a variant. */
function Stance({ variant, named }: { variant?: Snapshot; named: boolean }) {
  const { t } = useTranslation();
  if (!variant) return <Text c="dimmed">{t("shift.absent")}</Text>;
  const term = CLINVAR_TERMS.find((each) => each === variant.clinvar?.[0]);
  const label = (text: string) => (
    <Text size="xs" c="dimmed">
      {text}
    </Text>
  );
  const pair = (text: string, tag: ReactNode) => (
    <Group gap={4} wrap="nowrap">
      {label(text)}
      {tag}
    </Group>
  );
  return (
    <>
      <Group gap="2px 14px">
        {variant.acmg && pair(t("shift.computed"), <ClassOf variant={variant} value={variant.acmg} />)}
        {variant.my_verdict && pair(t("shift.verdict"), <ClassOf variant={variant} value={variant.my_verdict} />)}
        {term ? pair(t("shift.clinvar"), <ClinVarTag term={term} />) : label(t("shift.noClinvar"))}
        {variant.actionability &&
          (variant.actionability.amp_tier ? (
            <Group gap={4} wrap="nowrap">
              <AmpTag value={variant.actionability.amp_tier} long />
              <LevelTag value={variant.actionability.therapy_level} />
            </Group>
          ) : (
            label(t("shift.noTier"))
          ))}
      </Group>
      {variant.off_geneset && label(t("shift.offSet"))}
      {named && label([variant.transcript, nameOf(variant), variant.hgvsp].filter(Boolean).join(" "))}
    </>
  );
}

export function Shifts({ analysis, changes }: { analysis: Brief; changes: Shift[] }) {
  const { t } = useTranslation();
  const [all, setAll] = useState(false);
  const rows = changes.flatMap((shift) => {
    const variant = shift.after ?? shift.before;
    return variant ? { ...shift, variant, named: shift.kinds.includes("name") } : [];
  });
  if (rows.length === 0) return null;
  return (
    <>
      <List
        label={t("shift.of", { case: analysis.case_id })}
        rows={all ? rows : rows.slice(0, AT_FIRST)}
        rowKey={({ variant }) => variant.variant_hash}
        columns={[
          {
            title: t("shift.variant"),
            width: "24%",
            cell: ({ variant }) => <VariantLink analysis={analysis} variant={variant} />,
          },
          {
            title: t("shift.why"),
            width: "26%",
            cell: ({ kinds, reported_as, secondary_finding, before }) => (
              <Group gap={4}>
                {reported_as && <Reported variant={before} value={reported_as} />}
                {kinds.map((kind) => (
                  <Tag key={kind} tone={kind === "new_candidate" ? "accent" : "neutral"}>
                    {t(`shift.kinds.${kind}`)}
                  </Tag>
                ))}
                {secondary_finding && <Tag>{t("shift.secondary")}</Tag>}
              </Group>
            ),
          },
          { title: t("shift.before"), width: "25%", cell: (row) => <Stance variant={row.before} named={row.named} /> },
          { title: t("shift.after"), cell: (row) => <Stance variant={row.after} named={row.named} /> },
        ]}
      />
      {rows.length > AT_FIRST && (
        <Remark>
          <Anchor component="button" type="button" mt="xs" onClick={() => setAll(!all)}>
            {all ? t("common.showLess") : t("shift.showAll", { number: rows.length })}
          </Anchor>
        </Remark>
      )}
    </>
  );
}
