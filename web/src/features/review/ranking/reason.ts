import { queryOptions } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { type Analysis, below } from "@/features/analysis/queries";
import { wording } from "@/features/phenotype/queries";
import { api, body, type Schemas } from "@/lib/api/client";
import { useFormat } from "@/lib/session";
import { judgedKey } from "../queries";
import { CONSEQUENCES, UNREAD } from "../terms";

export type Reason = Schemas["ReviewReason"];

export const reasonsQuery = (analysis: Analysis, request: Schemas["ReviewReasonRequest"]) =>
  queryOptions({
    queryKey: [...judgedKey(analysis), "reasons", request, wording()],
    queryFn: ({ signal }) =>
      body(
        api.POST("/api/v1/analyses/{hash}/rank_reasons/", {
          params: below(analysis),
          body: { ...request, ...wording(), annotation_tag: analysis.annotation_tag },
          signal,
        }),
      ),
  });

/** A word joiner keeps a line from ending within 2.00e-5. */
const unbroken = (number: string) => number.replace("-", "-\u2060");

/** Words why a variant stands where it does. Each clause is a whole text, so that languages can order its words. */
export function useSentence() {
  const { t } = useTranslation();
  const format = useFormat();
  return ({ variant, scored, basis, quality, inheritance, phenotype, disease, ...reason }: Reason) => {
    if (!scored) return t("reason.unscored");
    const term = CONSEQUENCES.find((each) => variant.seq_ontology?.includes(each));
    const judged = basis === "verdict" ? variant.my_verdict : variant.acmg;
    const frequency = variant.public_freq ?? undefined;
    const observed = disease?.findings.filter(({ relation }) => relation !== "conflicting") ?? [];
    const clauses = [
      term && (term === UNREAD ? t("reason.unread") : t(`consequence.${term}`)),
      basis === "clinvar"
        ? t(variant.clinvar?.[0] === "pathogenic" ? "reason.clinvar" : "reason.clinvarLikely")
        : judged && t(basis === "verdict" ? "reason.verdict" : "reason.computed", { name: judged }),
      frequency
        ? t("reason.frequency", { frequency: unbroken(format.frequency(frequency)) })
        : t(frequency === 0 ? "reason.absent" : "reason.unknownFrequency"),
      quality && quality !== "sound" && t(`reason.${quality}`),
      inheritance && phenotype !== "no_disease" && t(`reason.inheritance.${inheritance}`),
    ];
    return t(`reason.sentence.${phenotype ?? "not_given"}`, {
      facts: clauses.filter(Boolean).join(t("reason.comma")),
      gene: reason.gene_symbol ?? variant.gene_symbol ?? t("reason.locus"),
      disease: reason.diagnosis ?? disease?.name,
      place: reason.gene_rank,
      matched: observed.filter(({ relation }) => relation !== "unexplained" && relation !== "related").length,
      count: observed.length,
    });
  };
}

/** The same for a tumour, whose variants are ranked by their therapies and their oncogenicity. */
export function useTumourSentence() {
  const { t } = useTranslation();
  const format = useFormat();
  const few = (joined: string) => {
    const [first, ...others] = joined.split(",");
    return others.length > 1 ? t("filter.more", { first, others: others.length }) : [first, ...others].join(", ");
  };
  return ({ variant, quality }: Reason) => {
    const { oncogenicity, my_verdict: verdict, drugs, resistance, fraction } = variant;
    const name = verdict ? t("reason.verdict", { name: verdict }) : oncogenicity && t(`oncogenicity.${oncogenicity}`);
    const facts = [variant.hgvsp, name, fraction && t("oncology.leadFraction", { percent: format.percent(fraction) })];
    return [
      t("oncology.leadFacts", { facts: facts.filter(Boolean).join(t("reason.comma")) }),
      quality === "failed" && t("oncology.leadFailed"),
      drugs && t("oncology.leadTherapy", { drugs: few(drugs) }),
      resistance && t("oncology.leadResistance", { drugs: few(resistance) }),
    ]
      .filter(Boolean)
      .join(" ");
  };
}
