import { Button, Spoiler } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { Notice } from "@/ui/Notice";
import { filterOf } from "../choices";
import { countsQuery } from "../queries";
import { NEED_CODON, UNREAD } from "../terms";
import type { FilterProps } from "./FilterBar";

/** Warns where a filter may hide what the user is looking for: a misspelt gene, or a change that could not be read. */
export function BlindSpots({ analysis, choices, onChange }: FilterProps) {
  const { t } = useTranslation();
  const hidesUnread = !choices.effect.includes(UNREAD) && choices.effect.some((term) => NEED_CODON.includes(term));
  const effects = useQuery({
    ...countsQuery(analysis, "seq_ontology", filterOf({ ...choices, effect: [UNREAD] })),
    enabled: hidesUnread,
  }).data;
  const genes = useQuery({
    ...countsQuery(analysis, "genes", { field: "genes", in: choices.gene }),
    enabled: choices.gene.length > 0,
  }).data;

  const unread = hidesUnread ? (effects?.[UNREAD] ?? 0) : 0;
  const present = new Set(Object.keys(genes ?? {}).map((symbol) => symbol.toUpperCase()));
  const absent = genes ? choices.gene.filter((gene) => !present.has(gene) && !gene.startsWith("HGNC:")) : [];
  const include = (
    <Button size="compact-xs" variant="default" onClick={() => onChange({ effect: [...choices.effect, UNREAD] })}>
      {t("filter.includeUnread")}
    </Button>
  );
  return (
    <>
      {absent.length > 0 && (
        <Notice tone="accent">
          <Spoiler maxHeight={42} showLabel={t("common.showAll")} hideLabel={t("common.showLess")}>
            {t("filter.absentGenes", { genes: absent.join(", ") })}
          </Spoiler>
        </Notice>
      )}
      {unread > 0 && (
        <Notice tone="warning" action={include}>
          {t("filter.unread", { count: unread })}
        </Notice>
      )}
    </>
  );
}
