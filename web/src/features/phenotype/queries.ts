import { keepPreviousData, queryOptions, useMutation, useQueryClient } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { type Analysis, below } from "@/features/analysis/queries";
import { api, body, type Schemas } from "@/lib/api/client";
import { i18n } from "@/lib/i18n";
import { noticeError, noticeSuccess } from "@/lib/notices";

export type Term = Schemas["PhenotypingTerm"];
export type Phenotype = Schemas["PhenotypingPhenotype"];
export type DiseaseMatch = Schemas["PhenotypingDiseaseMatch"];

const HPO_LANGUAGES = ["en", "tr", "de", "vi", "it", "es"] as const;

/** The language in which to ask for HPO's names. */
export const wording = () => ({ lang: HPO_LANGUAGES.find((language) => language === i18n.language) ?? "en" });

const scope = ({ hash }: Analysis) => ({ ...wording(), analysis_hash: hash });
const worded = (analysis: Analysis) => ({ ...below(analysis), query: wording() });

export const phenotypesQuery = (analysis: Analysis) =>
  queryOptions({
    queryKey: ["analysis", analysis.hash, "phenotypes", wording()],
    queryFn: () => body(api.GET("/api/v1/analyses/{hash}/phenotype/", { params: worded(analysis) })),
  });

export const diseasesQuery = (analysis: Analysis) =>
  queryOptions({
    queryKey: ["analysis", analysis.hash, "diseases"],
    queryFn: () => body(api.GET("/api/v1/analyses/{hash}/disease/", { params: below(analysis) })),
  });

export const matchesQuery = (analysis: Analysis) =>
  queryOptions({
    queryKey: ["analysis", analysis.hash, "matches", analysis.annotation_tag, wording()],
    queryFn: ({ signal }) =>
      body(
        api.GET("/api/v1/analyses/{hash}/phenotype_matches/", {
          params: {
            ...below(analysis),
            query: { ...wording(), annotation_tag: analysis.annotation_tag, pagesize: 20 },
          },
          signal,
        }),
      ),
  });

export const termSearch = (analysis: Analysis, keyword: string) =>
  queryOptions({
    queryKey: ["hpo", scope(analysis), "terms", keyword],
    queryFn: ({ signal }) =>
      body(api.GET("/api/v1/phenotype_autocomplete/", { params: { query: { ...scope(analysis), keyword } }, signal })),
    placeholderData: keepPreviousData,
  });

export const diseaseSearch = (analysis: Analysis, keyword: string) =>
  queryOptions({
    queryKey: ["hpo", scope(analysis), "diseases", keyword],
    queryFn: ({ signal }) =>
      body(api.GET("/api/v1/disease_autocomplete/", { params: { query: { ...scope(analysis), keyword } }, signal })),
    placeholderData: keepPreviousData,
  });

export const termQuery = (analysis: Analysis, hpoID: string) =>
  queryOptions({
    queryKey: ["hpo", scope(analysis), "term", hpoID],
    queryFn: async () => {
      const [detail, genes] = await Promise.all([
        body(api.GET("/api/v1/phenotype_detail/", { params: { query: { ...scope(analysis), hpoID } } })),
        body(api.POST("/api/v1/phenotype_genes/", { body: { ...scope(analysis), termIds: [hpoID] } })),
      ]);
      return { ...detail, genes };
    },
  });

/** Changes go out in order. Each refreshes all that shows the analysis, because its ranking follows. */
export function useChange<Input, Result>(analysis: Analysis, send: (input: Input) => Promise<Result>) {
  const { t } = useTranslation();
  const cache = useQueryClient();
  return useMutation({
    meta: { showsErrors: true },
    scope: { id: analysis.hash },
    mutationFn: send,
    // Terms are entered in quick succession, so their notices take each other's place.
    onSuccess: () => noticeSuccess(t("phenotype.saved"), "phenotypes"),
    onError: (error) => noticeError(error, t("phenotype.saveError")),
    onSettled: () => cache.invalidateQueries({ queryKey: ["analysis", analysis.hash] }),
  });
}

export const useSetPhenotype = (analysis: Analysis) =>
  useChange(analysis, (phenotype: Schemas["PhenotypingNewPhenotype"]) =>
    api.POST("/api/v1/analyses/{hash}/phenotype/", { params: worded(analysis), body: { phenotypes: [phenotype] } }),
  );

export const useRemovePhenotype = (analysis: Analysis) =>
  useChange(analysis, (termId: string) =>
    api.DELETE("/api/v1/analyses/{hash}/phenotype/", { params: worded(analysis), body: { termIds: [termId] } }),
  );

export const useSetDisease = (analysis: Analysis) =>
  useChange(analysis, (disease: Schemas["PhenotypingNewDisease"]) =>
    api.POST("/api/v1/analyses/{hash}/disease/", { params: below(analysis), body: { diseases: [disease] } }),
  );

export const useRemoveDisease = (analysis: Analysis) =>
  useChange(analysis, (id: string) =>
    api.DELETE("/api/v1/analyses/{hash}/disease/", { params: below(analysis), body: { ids: [id] } }),
  );
