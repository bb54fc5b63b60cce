import { Box, NativeSelect, NumberInput, TagsInput, Text, Textarea, TextInput, Title } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useEffect, useEffectEvent, useState } from "react";
import { useTranslation } from "react-i18next";
import type { Analysis } from "@/features/analysis/queries";
import { isTumour } from "@/features/oncology/queries";
import { TumourTypeSelect } from "@/features/oncology/TumourType";
import { api, body, type Schemas } from "@/lib/api/client";
import { codeOf } from "@/lib/api/problem";
import { useKeptDraft } from "@/lib/drafts";
import { useLeaveBlocker } from "@/lib/leaving";
import { atMost } from "@/lib/limits";
import { noticeSaveError, noticeSuccess, noticeWarning } from "@/lib/notices";
import { useCan } from "@/lib/session";
import { Confirm } from "@/ui/Confirm";
import { FormCard } from "@/ui/FormCard";
import { Loaded } from "@/ui/Loaded";
import { Biomarkers } from "./Biomarkers";
import { type Details, differences, editOf, type Name, pick, type Values, valuesOf } from "./edits";
import { detailsQuery, tagsQuery } from "./queries";

const CONSENTS = ["unknown", "given", "refused"] as const;
const SEXES = ["unknown", "female", "male"] as const;

const WHOLE_ROW = { gridColumn: "1 / -1" };
const TWO_COLUMNS = { gridColumn: "span 2" };

interface Props {
  analysis: Analysis;
  /** Told whether the form has changes that are not saved. */
  onUnsaved: (unsaved: boolean) => void;
}

export function CaseDetails(props: Props) {
  return (
    <Box maw={1400} pb="md">
      <Loaded query={useQuery(detailsQuery(props.analysis.hash))}>
        {(details) => <CaseForm {...props} details={details} />}
      </Loaded>
    </Box>
  );
}

function CaseForm({ analysis, details, onUnsaved }: Props & { details: Details }) {
  const { hash } = analysis;
  const { t } = useTranslation();
  const cache = useQueryClient();
  const readOnly = !useCan("edit");
  const form = useForm<Values>({
    initialValues: valuesOf(details),
    validate: {
      age: (age) => (/^\d*$/.test(String(age)) && Number(age) <= 120 ? null : t("case.invalidAge")),
      case_id: atMost(64),
      name: atMost(200),
      identification_number: atMost(64),
      file_number: atMost(64),
      doctor: atMost(200),
      reason_for_application: atMost(10_000),
      ethnicity: atMost(200),
      pre_diagnosis: atMost(1000),
      cancer_type: atMost(200),
      tmb: (tmb) => (Number(tmb) >= 0 && Number(tmb) <= 10_000 ? null : t("case.invalidTmb")),
      tags: (all) => (all.length > 50 || all.some((tag) => atMost(50)(tag)) ? t("case.invalidTags") : null),
      biomarkers: { name: (name) => (name.trim() ? null : t("common.required")) },
    },
  });
  const tags = useQuery(tagsQuery).data ?? [];
  // The details that the form's changes are made to, and those of its changed fields that someone else has changed too.
  const [stored, setStored] = useState(details);
  const [contested, setContested] = useState<Name[]>([]);
  const save = useMutation({
    meta: { showsErrors: true },
    mutationFn: (edit: Schemas["PersonEdit"]) =>
      body(api.POST("/api/v1/analyses/{hash}/patientinfo/", { params: { path: { hash } }, body: edit })),
    onSuccess(saved) {
      setStored(saved);
      setContested([]);
      form.setValues(valuesOf(saved));
      noticeSuccess(t("case.saved"));
      void cache.invalidateQueries(tagsQuery);
      return cache.invalidateQueries({ queryKey: ["analysis", hash] });
    },
    onError(error) {
      if (codeOf(error) === "case_changed_error") void cache.invalidateQueries(detailsQuery(hash));
      if (codeOf(error) !== "case_id_error") return noticeSaveError(error);
      form.setFieldError("case_id", t("problem.case_id_error"));
      noticeWarning(t("problem.case_id_error"));
    },
  });
  const typed = differences(valuesOf(stored), form.values);
  const unsaved = typed.length > 0;
  useEffect(() => onUnsaved(unsaved), [onUnsaved, unsaved]);
  // What is stored can change under the form, as when a phenopacket brings the sex. What the user has typed stays.
  const follow = useEffectEvent((next: Details) => {
    const theirs = differences(valuesOf(stored), valuesOf(next));
    setContested([...contested, ...typed.filter((name) => theirs.includes(name))]);
    setStored(next);
    form.setValues({ ...valuesOf(next), ...pick(form.values, typed) });
  });
  useEffect(() => follow(details), [details]);
  useKeptDraft(`case ${hash}`, () => (unsaved ? pick(form.values, typed) : undefined), form.setValues);

  const options = (name: Name) => {
    if (name === "sex") return SEXES.map((value) => ({ value, label: t(`sex.${value}`) }));
    if (name === "secondary_findings_consent")
      return CONSENTS.map((value) => ({ value, label: t(`case.consent.${value}`) }));
    if (name !== "inheritance_mode" && name !== "onset" && name !== "msi") return [];
    const labels = Object.entries(t(name === "onset" ? "onset.period" : `case.${name}Of`, { returnObjects: true }));
    return [{ value: "", label: t("case.notRecorded") }, ...labels.map(([value, label]) => ({ value, label }))];
  };
  function warning(name: Name) {
    if (!contested.includes(name) || !typed.includes(name)) return undefined;
    const parts = [stored[name] ?? ""]
      .flat()
      .map((part) => (typeof part === "object" ? `${part.name} ${part.level}` : part));
    return t("case.theirs", {
      value: options(name).find(({ value }) => value === stored[name])?.label ?? parts.join(", "),
    });
  }
  const field = (name: Name) => ({
    label: t(`case.${name}`),
    autoComplete: "off",
    ...form.getInputProps(name),
    error: form.errors[name] ?? warning(name),
  });
  const text = (name: Name) => <TextInput {...field(name)} readOnly={readOnly} />;
  const choice = (name: Name) => <NativeSelect {...field(name)} disabled={readOnly} data={options(name)} />;
  const heading = (title: string) => (
    <Title order={3} mt="xs" mb={-6} c="dimmed" style={WHOLE_ROW}>
      {title}
    </Title>
  );

  return (
    <FormCard
      wide
      title={t("sample.case")}
      hint={t("case.hint")}
      readOnly={readOnly}
      saving={save.isPending}
      onSubmit={form.onSubmit((values) => save.mutate(editOf(stored, values)))}
    >
      {text("case_id")}
      {text("name")}
      {text("identification_number")}
      {text("file_number")}
      {choice("sex")}
      <NumberInput {...field("age")} readOnly={readOnly} hideControls />
      {text("doctor")}
      {choice("secondary_findings_consent")}
      <Textarea
        {...field("reason_for_application")}
        readOnly={readOnly}
        rows={2}
        resize="vertical"
        style={TWO_COLUMNS}
      />
      <TagsInput
        {...field("tags")}
        description={t("case.tagsHint")}
        data={tags.map(({ tag }) => tag)}
        limit={10}
        readOnly={readOnly}
        style={TWO_COLUMNS}
        styles={{ pill: { background: "var(--selected)" } }}
      />
      {heading(t("case.clinical"))}
      {text("pre_diagnosis")}
      {text("ethnicity")}
      {choice("inheritance_mode")}
      {choice("onset")}
      {heading(t("case.tumour"))}
      {isTumour(analysis) && <TumourTypeSelect {...field("tumour_type")} analysis={analysis} readOnly={readOnly} />}
      {text("cancer_type")}
      {choice("msi")}
      <NumberInput
        {...field("tmb")}
        readOnly={readOnly}
        allowedDecimalSeparators={[".", ","]}
        rightSectionWidth={60}
        rightSection={
          <Text size="xs" c="dimmed">
            {t("case.tmbUnit")}
          </Text>
        }
      />
      <Biomarkers form={form} readOnly={readOnly} warning={warning("biomarkers")} />
      {unsaved && <LeaveGuard />}
    </FormCard>
  );
}

function LeaveGuard() {
  const { t } = useTranslation();
  const blocker = useLeaveBlocker();
  return (
    blocker.state === "blocked" && (
      <Confirm
        opened
        danger
        title={t("case.leaveTitle")}
        text={t("case.leaveText")}
        yes={t("case.leave")}
        no={t("case.stay")}
        onYes={blocker.proceed}
        onNo={blocker.reset}
      />
    )
  );
}
