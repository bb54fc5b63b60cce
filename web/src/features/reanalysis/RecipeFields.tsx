import { NativeSelect } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { releasesQuery } from "@/features/site/queries";
import type { Schemas } from "@/lib/api/client";

type Release = Schemas["SiteRelease"];
export type Recipe = Schemas["AnalysisRecipe"];

const RULES = ["standard", "clingen"] as const;

export function useReleaseLabel() {
  const { t } = useTranslation();
  return ({ id, active_for, synthetic }: Release) =>
    synthetic ? `${id} (${t("common.invented")})` : active_for.length > 0 ? t("reanalysis.inUse", { release: id }) : id;
}

interface Props {
  recipe: Recipe;
  suits?: (release: Release) => boolean;
  onChange: (recipe: Recipe) => void;
}

/** The release and the rule set, each of which starts as the site's. */
export function RecipeFields({ recipe, suits = () => true, onChange }: Props) {
  const { t } = useTranslation();
  const label = useReleaseLabel();
  const releases = useQuery(releasesQuery).data?.filter(suits) ?? [];
  const asSite = { value: "", label: t("reanalysis.asSite") };
  return (
    <>
      <NativeSelect
        label={t("reanalysis.release")}
        data={[asSite, ...releases.map((release) => ({ value: release.id, label: label(release) }))]}
        value={recipe.release ?? ""}
        onChange={(event) => onChange({ ...recipe, release: event.currentTarget.value || undefined })}
      />
      <NativeSelect
        label={t("reanalysis.rules")}
        data={[asSite, ...RULES.map((value) => ({ value, label: t(`acmgRules.${value}`) }))]}
        value={recipe.rules ?? ""}
        onChange={({ currentTarget }) =>
          onChange({ ...recipe, rules: RULES.find((name) => name === currentTarget.value) })
        }
      />
    </>
  );
}
