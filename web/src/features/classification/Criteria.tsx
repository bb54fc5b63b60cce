import { Text } from "@mantine/core";
import { Fragment } from "react";
import { useTranslation } from "react-i18next";
import { Notice } from "@/ui/Notice";
import { Tag } from "@/ui/Tag";
import { CaseEvidence } from "./CaseEvidence";
import classes from "./Classification.module.css";
import type { Calculation, Criterion, Explanation } from "./queries";
import { Result } from "./Result";
import { StrengthMark } from "./StrengthMark";
import { usePointsText, useReasonText } from "./words";

function Answers({ criteria, counted }: { criteria: Criterion[]; counted: Calculation["counted"] }) {
  const { t } = useTranslation();
  const reasonText = useReasonText();
  const pointsText = usePointsText();
  // Codes that are not met for one reason share a line.
  const lines = new Map<string, Criterion[]>();
  for (const each of criteria) {
    const key = each.state === "met" ? each.code : reasonText(each);
    lines.set(key, [...(lines.get(key) ?? []), each]);
  }
  return (
    <dl className={classes.criteria}>
      {[...lines.values()].map(([first, ...others]) => {
        if (!first) return null;
        const { code, state, strength, benign, sources } = first;
        const points = counted.find((each) => each.code === code)?.points;
        return (
          <Fragment key={code}>
            <dt>
              <Tag tone={points ? (benign ? "teal" : "orange") : "neutral"} title={t(`acmgCode.${code}`)}>
                {points ? <StrengthMark strength={strength ?? ""} benign={benign} /> : null}
                {code}
              </Tag>
            </dt>
            <dd>
              {state === "met" && (
                <b>{`${t(`acmgStrength.${strength}`)}, ${points ? pointsText(points) : t("acmg.ignored")}. `}</b>
              )}
              {reasonText(first)}
              {others.length > 0 && ` ${t("acmg.likewise", { codes: others.map((each) => each.code).join(", ") })}`}
              {sources.length > 0 && (
                <Text fz={11} c="dimmed">
                  {sources.join(" · ")}
                </Text>
              )}
            </dd>
          </Fragment>
        );
      })}
    </dl>
  );
}

/** The computed class and every criterion's answer. */
export function Criteria({ explanation }: { explanation: Explanation }) {
  const { t } = useTranslation();
  const { automatic, criteria, stored, transcript, gene_symbol: gene } = explanation;
  const answering = (state: Criterion["state"]) => criteria.filter((each) => each.state === state);
  return (
    <>
      {stored && (
        <Notice tone="warning">
          {stored.acmg
            ? t("acmg.outdated", { class: stored.acmg, codes: stored.acmg_codes.join(", ") || "–" })
            : t("acmg.unclassified")}
        </Notice>
      )}
      <Result calculation={automatic} />
      {answering("met").length > 0 ? (
        <Answers criteria={answering("met")} counted={automatic.counted} />
      ) : (
        <Text size="xs">{t("acmg.noneMet")}</Text>
      )}
      {(["not_met", "not_assessable"] as const).map(
        (state) =>
          answering(state).length > 0 && (
            <details key={state} className={classes.more}>
              <summary>{t(`acmgState.${state}`, { number: answering(state).length })}</summary>
              <Answers criteria={answering(state)} counted={[]} />
            </details>
          ),
      )}
      <Text size="xs" c="dimmed">
        {[
          t("acmg.rulesVersion", { rules: t(`acmgRules.${automatic.rules}`), version: automatic.rules_version }),
          [gene, transcript].filter(Boolean).join(" "),
        ]
          .filter(Boolean)
          .join(" · ")}
      </Text>
      <CaseEvidence
        history={explanation.case_evidence}
        result={explanation.for_case && <Result calculation={explanation.for_case} />}
        words={({ code, strength }) => ({ meaning: t(`acmgCode.${code}`), strength: t(`acmgStrength.${strength}`) })}
      />
    </>
  );
}
