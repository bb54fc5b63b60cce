import { Anchor, Text, UnstyledButton } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import type { Analysis } from "@/features/analysis/queries";
import { isTumour } from "@/features/oncology/queries";
import { AmpTag } from "@/features/oncology/tags";
import { phenotypesQuery } from "@/features/phenotype/queries";
import { useAddress } from "@/lib/address";
import { useFormat } from "@/lib/session";
import { Loaded } from "@/ui/Loaded";
import classes from "./Leads.module.css";
import { reasonsQuery, useSentence, useTumourSentence } from "./reason";
import { TierTag } from "./TierTag";

/** The case's first three variants, whatever the filter, each with the sentence that says why. */
export function Leads({ analysis }: { analysis: Analysis }) {
  const { t } = useTranslation();
  const format = useFormat();
  const tumour = isTumour(analysis);
  const [ofGermline, ofTumour] = [useSentence(), useTumourSentence()];
  const sentence = tumour ? ofTumour : ofGermline;
  const [, change] = useAddress();
  const query = useQuery(reasonsQuery(analysis, { pagesize: 3 }));
  const uninformed = useQuery(phenotypesQuery(analysis)).data?.every(({ status, doubt }) => status === 0 || doubt);
  const leading = (reasons: NonNullable<typeof query.data>) =>
    reasons.filter(({ scored, variant }) => scored && (tumour || variant.tier !== "V"));
  if (query.data && leading(query.data).length === 0) return null;
  return (
    <section className={classes.leads} aria-label={t("reason.leads")}>
      <Loaded query={query}>
        {(reasons) =>
          leading(reasons).map((reason) => (
            <UnstyledButton
              key={reason.variant.variant_hash}
              className={classes.lead}
              onClick={() => change({ variant: reason.variant.variant_hash })}
            >
              <span className={classes.name}>
                <Text span c="dimmed">
                  {format.number(reason.variant.rank ?? 0)}
                </Text>
                <Text span fw={600} truncate>
                  {[reason.variant.gene_symbol, reason.variant.hgvsc ?? reason.variant.variant_id]
                    .filter(Boolean)
                    .join(" ")}
                </Text>
                {tumour ? <AmpTag value={reason.variant.amp_tier} /> : <TierTag tier={reason.variant.tier} />}
              </span>
              <Text span size="xs" c="dimmed" className={classes.sentence} title={sentence(reason)}>
                {sentence(reason)}
              </Text>
            </UnstyledButton>
          ))
        }
      </Loaded>
      {uninformed && !tumour && (
        <Text size="xs" c="dimmed">
          {t("reason.uninformed")}{" "}
          <Anchor
            component="button"
            type="button"
            inherit
            underline="always"
            onClick={() => change({ tab: "phenotypes" }, "push")}
          >
            {t("reason.addPhenotypes")}
          </Anchor>
        </Text>
      )}
    </section>
  );
}
