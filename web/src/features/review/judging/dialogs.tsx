import { NativeSelect } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import type { Analysis } from "@/features/analysis/queries";
import en from "@/locales/en";
import { CLASSES, ClassTag, type Pathogenicity } from "@/ui/ClassTag";
import { Prompt } from "@/ui/Prompt";
import { type Method, useJudgements } from "../judgements";
import { detailsQuery, type Variant } from "../queries";
import { Choice, type Option } from "./Choice";
import { NoteEditor } from "./NoteEditor";

interface Props {
  analysis: Analysis;
  /** The variant as it is shown, or the hashes of several. */
  target: Variant | string[];
  onClose: () => void;
}

type OfOne = Props & { target: Variant };

const REASONS = Object.keys(en.dismissal.reason) as (keyof typeof en.dismissal.reason)[];
const METHODS = Object.keys(en.evaluation.method) as Method[];
const RESULTS = ["confirmed", "not_confirmed", "inconclusive", "requested"] as const;
const LABELS = ["artefact", "risk_allele"] as const;

/** The five classes have the numbers by which laboratories know them. */
const CLASS_KEYS: Record<Pathogenicity, string> = {
  P: "5",
  LP: "4",
  "VUS++": "7",
  "VUS+": "6",
  VUS: "3",
  LB: "2",
  B: "1",
  N: "9",
};

function useTitle(action: string, target: Props["target"]) {
  const { t } = useTranslation();
  const subject = Array.isArray(target)
    ? t("judging.several", { count: target.length })
    : [target.gene_symbol, target.hgvsc ?? target.variant_id].filter(Boolean).join(" ");
  return t("judging.titled", { action, subject });
}

export function NoteDialog({ analysis, target, onClose }: Props) {
  const { t } = useTranslation();
  const hashes = Array.isArray(target) ? target : [target.variant_hash];
  return (
    <Prompt title={useTitle(t("note.one"), target)} size={520} onClose={onClose}>
      <NoteEditor analysis={analysis} hashes={hashes} onSent={onClose} />
    </Prompt>
  );
}

export function VerdictDialog({ analysis, target, onClose }: OfOne) {
  const { t } = useTranslation();
  const { verdict } = useJudgements(analysis);
  const options: Option[] = CLASSES.map((name) => ({
    key: CLASS_KEYS[name],
    label: <ClassTag value={name} long />,
    current: name === target.my_verdict,
    // Choosing the same class again must not bury the evidence of the verdict in force.
    save: async (rationale) => (name === target.my_verdict && !rationale) || verdict(target, name, { rationale }),
  }));
  if (target.my_verdict)
    options.push({ key: "0", label: t("verdict.withdraw"), save: (rationale) => verdict(target, null, { rationale }) });
  const title = useTitle(t("field.my_verdict"), target);
  const hint = t(analysis.blind_review ? "second.blind" : "verdict.hint");
  return <Choice title={title} hint={hint} options={options} onClose={onClose} />;
}

export function DismissDialog({ analysis, target, onClose }: Props) {
  const { t } = useTranslation();
  const { dismiss, dismissAll } = useJudgements(analysis);
  const saver = (reason: (typeof REASONS)[number] | "") => (remark: string) =>
    Array.isArray(target) ? dismissAll(target, { reason, remark }) : dismiss(target, { reason, remark });
  const options: Option[] = REASONS.map((reason, index) => ({
    key: String(index + 1),
    label: t(`dismissal.reason.${reason}`),
    current: !Array.isArray(target) && reason === target.dismissal,
    needsRemark: reason === "other" ? t("problem.dismissal_reason_error") : undefined,
    save: saver(reason),
  }));
  if (Array.isArray(target) || target.dismissal)
    options.push({ key: "0", label: t("dismissal.restore"), save: saver("") });
  const title = useTitle(t("dismissal.action"), target);
  return <Choice title={title} hint={t("dismissal.hint")} options={options} onClose={onClose} />;
}

export function LabelDialog({ analysis, target, onClose }: OfOne) {
  const { t } = useTranslation();
  const { label } = useJudgements(analysis);
  const options: Option[] = LABELS.map((name, index) => ({
    key: String(index + 1),
    label: t(`label.name.${name}`),
    current: name === target.label,
    save: (remark) => label(target, name, remark),
  }));
  if (target.label) options.push({ key: "0", label: t("label.remove"), save: (remark) => label(target, null, remark) });
  const title = useTitle(t("label.action"), target);
  return <Choice title={title} hint={t("label.hint")} options={options} onClose={onClose} />;
}

export function EvaluationDialog({ analysis, target, onClose }: OfOne) {
  const { t } = useTranslation();
  const { evaluate } = useJudgements(analysis);
  const [method, setMethod] = useState<Method>("sanger");
  const { data } = useQuery(detailsQuery(analysis, target.variant_hash));
  const earlier = data?.evaluations.find((each) => each.method === method);
  const options: Option[] = RESULTS.map((result, index) => ({
    key: String(index + 1),
    label: t(`evaluation.result.${result}`),
    current: result === earlier?.evaluation,
    save: (remark) => evaluate(target, method, earlier?.id ?? 0, result, remark),
  }));
  if (earlier)
    options.push({ key: "0", label: t("evaluation.remove"), save: () => evaluate(target, method, earlier.id) });
  const title = useTitle(t("evaluation.action"), target);
  return (
    <Choice title={title} hint={t("evaluation.hint")} options={options} onClose={onClose}>
      <NativeSelect
        size="xs"
        label={t("evaluation.methodLabel")}
        data={METHODS.map((value) => ({ value, label: t(`evaluation.method.${value}`) }))}
        value={method}
        onChange={(event) => setMethod(METHODS[event.currentTarget.selectedIndex] ?? method)}
      />
    </Choice>
  );
}
