import { Button, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Fragment, useState } from "react";
import { useTranslation } from "react-i18next";
import type { Analysis } from "@/features/analysis/queries";
import { CaseEvidence } from "@/features/classification/CaseEvidence";
import classes from "@/features/classification/Classification.module.css";
import { usePointsText } from "@/features/classification/words";
import { Section } from "@/features/review/drawer/Section";
import type { Details } from "@/features/review/queries";
import { Loaded } from "@/ui/Loaded";
import { Notice } from "@/ui/Notice";
import { Tag } from "@/ui/Tag";
import { Calculator } from "./Calculator";
import { GeneRole } from "./GeneRole";
import { type Change, type Criterion, oncogenicityQuery } from "./queries";
import { Result, useReasonText } from "./Result";

function Answers({ criteria }: { criteria: Criterion[] }) {
  const { t } = useTranslation();
  const reasonText = useReasonText();
  const pointsText = usePointsText();
  return (
    <dl className={classes.criteria}>
      {criteria.map((each) => (
        <Fragment key={each.code}>
          <dt>
            <Tag
              tone={each.state !== "met" ? "neutral" : each.points < 0 ? "teal" : "orange"}
              title={t(`oncogenicityCode.${each.code}`)}
            >
              {each.code}
            </Tag>
          </dt>
          <dd>
            {each.state === "met" && <b>{`${pointsText(each.points)}. `}</b>}
            {reasonText(each)}
          </dd>
        </Fragment>
      ))}
    </dl>
  );
}

/** The drawer's section on a tumour variant's computed class, with every code's answer. */
export function Oncogenicity({ analysis, details }: { analysis: Analysis; details: Details }) {
  const { t } = useTranslation();
  const [calculating, setCalculating] = useState(false);
  const query = useQuery(oncogenicityQuery(analysis, details.variant.variant_hash));
  const stored = details.variant.oncogenicity;
  const open = (
    <Button size="compact-xs" variant="default" disabled={!query.data} onClick={() => setCalculating(true)}>
      {t("calculator.open")}
    </Button>
  );
  return (
    <Section title={t("field.oncogenicity")} aside={open}>
      <Loaded query={query} inPlace>
        {(explanation) => {
          const answering = (state: Criterion["state"]) => explanation.criteria.filter((each) => each.state === state);
          return (
            <>
              {stored && stored !== explanation.automatic.oncogenicity && (
                <Notice tone="warning">
                  {t("acmg.outdated", {
                    class: t(`oncogenicity.${stored}`),
                    codes: details.variant.oncogenicity_codes?.join(", ") || "–",
                  })}
                </Notice>
              )}
              <Result scored={explanation.automatic} />
              {answering("met").length > 0 ? (
                <Answers criteria={answering("met")} />
              ) : (
                <Text size="xs">{t("acmg.noneMet")}</Text>
              )}
              {(["not_met", "not_assessable"] as const).map((state) => (
                <details key={state} className={classes.more} hidden={answering(state).length === 0}>
                  <summary>{t(`acmgState.${state}`, { number: answering(state).length })}</summary>
                  <Answers criteria={answering(state)} />
                </details>
              ))}
              {explanation.gene_symbol && <GeneRole explanation={explanation} />}
              <CaseEvidence
                history={explanation.case_evidence}
                result={explanation.for_case && <Result scored={explanation.for_case} />}
                words={({ code, strength }: Change) => ({
                  meaning: t(`oncogenicityCode.${code}`),
                  strength: t(`oncogenicityStrength.${strength}`),
                })}
              />
            </>
          );
        }}
      </Loaded>
      {calculating && query.data && (
        <Calculator {...{ analysis, details }} explanation={query.data} onClose={() => setCalculating(false)} />
      )}
    </Section>
  );
}
