import { SimpleGrid, Stack, Title } from "@mantine/core";
import type { UseQueryResult } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { Loaded } from "@/ui/Loaded";
import { Notice } from "@/ui/Notice";
import classes from "./Classification.module.css";
import { CodeRow } from "./CodeRow";
import { withChange } from "./changes";
import type { Calculation, Change, Criterion, Rules } from "./queries";
import { Result } from "./Result";
import { useReasonText } from "./words";

const STRENGTHS: Change["strength"][] = ["none", "supporting", "moderate", "strong", "very_strong", "stand_alone"];

interface Props {
  criteria: Criterion[];
  rules: Rules;
  changes: Change[];
  calculation: UseQueryResult<Calculation>;
  showFaults?: boolean;
  onChange: (changes: Change[]) => void;
}

/** All 28 codes at any strength, under the class that the server gives them. */
export function Calculator({ criteria, rules, changes, calculation, showFaults = false, onChange }: Props) {
  const { t } = useTranslation();
  const reasonText = useReasonText();
  function row(criterion: Criterion) {
    const { code, benign } = criterion;
    const retired = rules === "clingen" && (code === "PP5" || code === "BP6");
    const answered = criterion.automatic && criterion.reasons[0] !== "no_variant";
    const answer = answered ? `${t(`acmgAnswer.${criterion.state}`)} ${reasonText(criterion)}` : undefined;
    return (
      <CodeRow
        key={code}
        {...{ code, benign, showFaults }}
        meaning={t(`acmgCode.${code}`)}
        answer={retired ? t("acmgReason.retired") : answer}
        strengths={benign ? STRENGTHS : STRENGTHS.slice(0, -1)}
        strengthText={(strength) => t(`acmgStrength.${strength}`)}
        usual={criterion.default_strength}
        automatic={criterion.strength}
        change={changes.find((change) => change.code === code)}
        disabled={retired}
        onChange={(change) => onChange(withChange(criteria, changes, code, change))}
      />
    );
  }
  return (
    <>
      <Stack gap={8} className={classes.result} aria-busy={calculation.isFetching}>
        <Loaded query={calculation} inPlace>
          {(result) => (
            <>
              <Result calculation={result} codes />
              {result.overlaps.length > 0 && (
                <Notice tone="warning">
                  {t("calculator.overlaps", { pairs: result.overlaps.map((pair) => pair.join(" + ")).join(", ") })}
                </Notice>
              )}
            </>
          )}
        </Loaded>
      </Stack>
      <SimpleGrid cols={{ base: 1, md: 2 }} spacing="xl" py="sm">
        {(["pathogenic", "benign"] as const).map((side) => (
          <section key={side} aria-label={t(`calculator.${side}`)}>
            <Title order={3} px={8} mb={6}>
              {t(`calculator.${side}`)}
            </Title>
            {criteria.filter(({ benign }) => benign === (side === "benign")).map(row)}
          </section>
        ))}
      </SimpleGrid>
    </>
  );
}
