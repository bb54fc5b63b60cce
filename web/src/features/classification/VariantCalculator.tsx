import { NativeSelect, SimpleGrid, Text, Textarea, TextInput, Title } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { type Analysis, below } from "@/features/analysis/queries";
import { type Details, subject } from "@/features/review/queries";
import { api, body } from "@/lib/api/client";
import { atMost } from "@/lib/limits";
import { CLASSES } from "@/ui/ClassTag";
import { Calculator } from "./Calculator";
import { CalculatorWindow } from "./CalculatorWindow";
import { useCaseChanges } from "./changes";
import { type Calculation, type Explanation, explanationQuery, variantCalculationQuery } from "./queries";

interface Props {
  analysis: Analysis;
  details: Details;
  explanation: Explanation;
  onClose: () => void;
}

/** The calculator on a variant's automatic evidence. Changes are saved for this case, and can ground the site's verdict. */
export function VariantCalculator({ analysis, details: { variant, verdicts }, explanation, onClose }: Props) {
  const { t } = useTranslation();
  const cache = useQueryClient();
  const hash = variant.variant_hash;
  const [params, about] = [below(analysis), subject(analysis, hash)];
  const [seenVerdict] = useState(verdicts[0]?.id ?? 0);
  const editing = useCaseChanges({
    analysis,
    latest: explanation.case_evidence[0],
    async store(changes, replaces) {
      await body(api.POST("/api/v1/analyses/{hash}/case_evidence/", { params, body: { ...about, changes, replaces } }));
      return (await cache.fetchQuery({ ...explanationQuery(analysis, hash), staleTime: 0 })).case_evidence[0];
    },
    onSaved: onClose,
  });
  const calculation = useQuery(variantCalculationQuery(analysis, hash, editing.changes));
  const result = calculation.isPlaceholderData ? undefined : calculation.data;
  const form = useForm({
    initialValues: { pathogenicity: "", condition: verdicts[0]?.condition ?? "", rationale: "" },
    validate: { condition: atMost(300), rationale: atMost(20_000) },
  });

  function saveVerdict({ acmg, counted }: Calculation) {
    if (form.validate().hasErrors) return;
    const grounds = { ...form.values, evidence: counted.map((each) => each.notation), replaces: seenVerdict };
    const verdict = { ...about, ...grounds, pathogenicity: form.values.pathogenicity || acmg };
    editing.save(() => body(api.POST("/api/v1/analyses/{hash}/pathogenicity/", { params, body: verdict })));
  }

  const verdictForm = (
    <>
      <Title order={3}>
        {t("calculator.verdict")}{" "}
        <Text span size="xs" c="dimmed">
          {t("calculator.verdictHint")}
        </Text>
      </Title>
      <SimpleGrid cols={{ base: 1, sm: 3 }} mt={4} mb="sm">
        <NativeSelect
          size="xs"
          label={t("calculator.class")}
          data={[
            { value: "", label: t("calculator.asCalculated") },
            ...CLASSES.map((value) => ({ value, label: t(`class.${value}`) })),
          ]}
          {...form.getInputProps("pathogenicity")}
        />
        <TextInput size="xs" label={t("calculator.condition")} {...form.getInputProps("condition")} />
        <Textarea
          size="xs"
          autosize
          maxRows={4}
          label={t("calculator.rationale")}
          {...form.getInputProps("rationale")}
        />
      </SimpleGrid>
    </>
  );
  return (
    <CalculatorWindow
      title={(name) => t("calculator.titleFor", { variant: name })}
      {...{ analysis, variant, editing, onClose }}
      verdict={{
        class: form.values.pathogenicity || calculation.data?.acmg,
        save: result && (() => saveVerdict(result)),
        form: verdictForm,
        touched: form.isDirty(),
      }}
    >
      <Calculator
        criteria={explanation.criteria}
        rules={explanation.automatic.rules}
        changes={editing.changes}
        calculation={calculation}
        showFaults={editing.showFaults}
        onChange={editing.setChanges}
      />
    </CalculatorWindow>
  );
}
