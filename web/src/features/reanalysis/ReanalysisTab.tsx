import { Button, Group, NativeSelect, Stack, Text } from "@mantine/core";
import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import { useTranslation } from "react-i18next";
import { useNavigate } from "react-router";
import { type Analysis, analysisQuery, below } from "@/features/analysis/queries";
import { geneSetsQuery } from "@/features/filter/queries";
import { Dialog } from "@/features/report/issue/Dialog";
import { api, type Schemas } from "@/lib/api/client";
import { useCan } from "@/lib/session";
import { Card } from "@/ui/Card";
import { Loaded } from "@/ui/Loaded";
import { Entry } from "./Entry";
import { casePath, historyQuery, knownCasesQuery, tasksQuery, useChange } from "./queries";
import { ReanalysisEntry } from "./Reanalyses";
import classes from "./Reanalysis.module.css";
import { type Recipe, RecipeFields } from "./RecipeFields";
import { ExpectedFindings, useDropKnown } from "./Revalidation";
import { TaskEntry } from "./TaskEntry";

function StartDialog({ analysis, onClose }: { analysis: Analysis; onClose: () => void }) {
  const { t } = useTranslation();
  const [recipe, setRecipe] = useState<Recipe>({});
  const sets = useQuery(geneSetsQuery).data ?? [];
  const start = useChange(
    () => api.POST("/api/v1/analyses/{hash}/reanalysis/", { params: below(analysis), body: recipe }),
    true,
  );
  return (
    <Dialog
      title={t("reanalysis.oneTitle", { sample: analysis.sample_name })}
      text={t("reanalysis.oneText")}
      yes={t("reanalysis.start")}
      step={start}
      onYes={() => start.mutate(undefined, { onSuccess: onClose })}
      onClose={onClose}
    >
      <RecipeFields
        recipe={recipe}
        suits={({ synthetic, assemblies }) =>
          synthetic === analysis.synthetic && assemblies.includes(analysis.assembly)
        }
        onChange={setRecipe}
      />
      <NativeSelect
        label={t("reanalysis.geneset")}
        data={[
          { value: "", label: t("reanalysis.ownSet", { name: analysis.geneset }) },
          ...sets.map(({ name }) => name),
        ]}
        value={recipe.geneset ?? ""}
        onChange={(event) => setRecipe({ ...recipe, geneset: event.currentTarget.value || undefined })}
      />
    </Dialog>
  );
}

/** Moves to the new annotation when a reanalysis ends while it is watched. */
function useFollow({ hash }: Analysis, newest?: Schemas["Reanalysis"]) {
  const [navigate, cache] = [useNavigate(), useQueryClient()];
  const seen = useRef<string>(undefined);
  const path = newest && casePath(newest.analysis, "tab=reanalysis");
  useEffect(() => {
    if (path && seen.current && seen.current !== path)
      void cache.refetchQueries({ queryKey: analysisQuery(hash).queryKey, exact: true }).then(() => navigate(path));
    seen.current = path;
  }, [path, hash, cache, navigate]);
}

function KnownCase({ analysis }: { analysis: Analysis }) {
  const { t } = useTranslation();
  const known = useQuery(knownCasesQuery).data?.find((each) => each.analysis.hash === analysis.hash);
  const keep = useChange(() => api.PUT("/api/v1/analyses/{hash}/revalidation/", { params: below(analysis) }));
  const drop = useDropKnown();
  const actions = useCan("edit") && (
    <Group gap="xs" wrap="nowrap" flex="none">
      {known && (
        <Button variant="default" loading={drop.isPending} onClick={() => drop.mutate(analysis)}>
          {t("revalidation.drop")}
        </Button>
      )}
      <Button variant="default" loading={keep.isPending} onClick={() => keep.mutate(undefined)}>
        {t(known ? "revalidation.renew" : "revalidation.keep")}
      </Button>
    </Group>
  );
  return (
    <Card title={t("revalidation.title")} hint={t("revalidation.caseHint")} actions={actions}>
      {known ? <ExpectedFindings known={known} /> : <Text c="dimmed">{t("revalidation.notKnown")}</Text>}
    </Card>
  );
}

export default function ReanalysisTab({ analysis }: { analysis: Analysis }) {
  const { t } = useTranslation();
  const [asking, setAsking] = useState(false);
  const history = useQuery(historyQuery(analysis));
  const tasks = useQuery(tasksQuery({ analysis_hash: analysis.hash }));
  const newest = history.data?.reanalyses[0];
  useFollow(analysis, newest);
  const action = useCan("edit") && (
    <Button flex="none" variant="default" loading={newest?.status === "queued"} onClick={() => setAsking(true)}>
      {t("reanalysis.open")}
    </Button>
  );
  return (
    <div className={classes.tab}>
      <Stack maw={1240}>
        <Loaded query={tasks} inPlace>
          {({ results }) =>
            results.length > 0 && (
              <Card title={t("task.title")} flush>
                {results.map((task) => (
                  <TaskEntry key={task.id} task={task} />
                ))}
              </Card>
            )
          }
        </Loaded>
        <Card title={t("reanalysis.list")} hint={t("reanalysis.hint")} actions={action} flush>
          <Loaded query={history} inPlace>
            {({ outdated, reanalyses }) => (
              <>
                <Entry
                  title={
                    outdated.length > 0
                      ? t("reanalysis.outdated", {
                          what: outdated.map((what) => t(`reanalysis.what.${what}`)).join(", "),
                        })
                      : t("reanalysis.upToDate")
                  }
                />
                {reanalyses.map((entry) => (
                  <ReanalysisEntry key={entry.id} entry={entry} inCase />
                ))}
              </>
            )}
          </Loaded>
        </Card>
        <KnownCase analysis={analysis} />
      </Stack>
      {asking && <StartDialog analysis={analysis} onClose={() => setAsking(false)} />}
    </div>
  );
}
