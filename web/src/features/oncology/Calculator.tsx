import { SimpleGrid, Text } from "@mantine/core";
import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { type Analysis, below } from "@/features/analysis/queries";
import { CalculatorWindow } from "@/features/classification/CalculatorWindow";
import classes from "@/features/classification/Classification.module.css";
import { CodeRow } from "@/features/classification/CodeRow";
import { useCaseChanges, withChange } from "@/features/classification/changes";
import { type Details, subject } from "@/features/review/queries";
import { api, body } from "@/lib/api/client";
import { Loaded } from "@/ui/Loaded";
import { type Change, type Criterion, type Explanation, oncogenicityQuery, type Scored, scoreQuery } from "./queries";
import { Result, useReasonText } from "./Result";

const POINTS = { none: 0, Supporting: 1, Moderate: 2, Strong: 4, VeryStrong: 8 };
const STRENGTHS = Object.keys(POINTS) as Change["strength"][];

interface Props {
  analysis: Analysis;
  details: Details;
  explanation: Explanation;
  onClose: () => void;
}

/** The 17 oncogenicity codes at any strength. Changes are saved for this case, and can ground the site's verdict. */
export function Calculator({ analysis, details: { variant, verdicts }, explanation, onClose }: Props) {
  const { t } = useTranslation();
  const cache = useQueryClient();
  const reasonText = useReasonText();
  const hash = variant.variant_hash;
  const [params, about] = [below(analysis), subject(analysis, hash)];
  const [seenVerdict] = useState(verdicts[0]);
  const editing = useCaseChanges({
    analysis,
    latest: explanation.case_evidence[0],
    async store(changes, replaces) {
      const evidence = { ...about, changes, replaces };
      await body(api.POST("/api/v1/analyses/{hash}/oncogenicity_evidence/", { params, body: evidence }));
      return (await cache.fetchQuery({ ...oncogenicityQuery(analysis, hash), staleTime: 0 })).case_evidence[0];
    },
    onSaved: onClose,
  });
  const { changes, showFaults } = editing;
  const score = useQuery(scoreQuery(analysis, hash, changes));
  const result = score.isPlaceholderData ? undefined : score.data;

  function saveVerdict({ codes, pathogenicity }: Scored) {
    const grounds = { evidence: codes, condition: seenVerdict?.condition, replaces: seenVerdict?.id ?? 0 };
    const verdict = { ...about, ...grounds, pathogenicity };
    editing.save(() => body(api.POST("/api/v1/analyses/{hash}/pathogenicity/", { params, body: verdict })));
  }

  const { criteria } = explanation;
  function row(criterion: Criterion) {
    const { code, points, state } = criterion;
    const usual = STRENGTHS.find((name) => POINTS[name] === Math.abs(points));
    return (
      <CodeRow
        key={code}
        {...{ code, usual, showFaults }}
        benign={points < 0}
        meaning={t(`oncogenicityCode.${code}`)}
        answer={`${t(`acmgAnswer.${state}`)} ${reasonText(criterion)}`}
        strengths={STRENGTHS}
        strengthText={(strength) => t(`oncogenicityStrength.${strength}`)}
        automatic={state === "met" ? usual : "none"}
        change={changes.find((change) => change.code === code)}
        onChange={(change) => editing.setChanges(withChange(criteria, changes, code, change))}
      />
    );
  }
  const half = Math.ceil(criteria.length / 2);
  return (
    <CalculatorWindow
      title={(name) => t("oncology.calculator", { variant: name })}
      {...{ analysis, variant, editing, onClose }}
      verdict={{ class: score.data?.pathogenicity, save: result && (() => saveVerdict(result)) }}
    >
      <div className={classes.result} aria-busy={score.isFetching}>
        <Loaded query={score} inPlace>
          {(scored) => <Result scored={scored} listed />}
        </Loaded>
        <Text size="xs" c="dimmed" mt={4}>
          {t("oncology.bands")}
        </Text>
      </div>
      <SimpleGrid cols={{ base: 1, md: 2 }} spacing="xl" pb="sm" mt={-1}>
        {[criteria.slice(0, half), criteria.slice(half)].map((column) => (
          <div key={column[0]?.code}>{column.map(row)}</div>
        ))}
      </SimpleGrid>
    </CalculatorWindow>
  );
}
