import { Checkbox, NativeSelect, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { api, body, type Schemas } from "@/lib/api/client";
import { atMost } from "@/lib/limits";
import { noticeSuccess } from "@/lib/notices";
import { siteQuery, useSite } from "@/lib/session";
import { FormCard } from "@/ui/FormCard";
import { ASSEMBLIES, releasesQuery } from "./queries";

export function SiteSettings() {
  const { t } = useTranslation();
  const { name, genome_version, release_grch37, release_grch38, show_sma_id, igv_app } = useSite();
  const cache = useQueryClient();
  const real = useQuery(releasesQuery).data?.filter((release) => !release.synthetic) ?? [];
  const form = useForm<Schemas["SiteChanges"]>({
    initialValues: { name, genome_version, release_grch37, release_grch38, show_sma_id, igv_app },
    validate: { name: (text) => (text?.trim() ? atMost(120)(text) : t("common.required")) },
  });
  const save = useMutation({
    mutationFn: (changes: Schemas["SiteChanges"]) => body(api.PATCH("/api/v1/site/info/", { body: changes })),
    onSuccess(saved) {
      cache.setQueryData(siteQuery.queryKey, saved);
      noticeSuccess(t("settings.siteSaved"));
      return cache.invalidateQueries(releasesQuery);
    },
  });

  return (
    <FormCard
      title={t("settings.site")}
      hint={t("settings.siteHint")}
      saving={save.isPending}
      onSubmit={form.onSubmit((values) => save.mutate(values))}
    >
      <TextInput label={t("settings.siteName")} {...form.getInputProps("name")} />
      <NativeSelect
        label={t("settings.assembly")}
        data={[
          { value: "", label: t("settings.askAssembly") },
          ...ASSEMBLIES.map(({ genomeVersion }) => ({ value: genomeVersion, label: t(`genome.${genomeVersion}`) })),
        ]}
        {...form.getInputProps("genome_version")}
      />
      {ASSEMBLIES.map(({ assembly, setting }) => (
        <NativeSelect
          key={assembly}
          label={t("settings.release", { assembly })}
          data={[
            { value: "", label: t("settings.activeRelease") },
            ...real.filter((release) => release.assemblies.includes(assembly)).map((release) => release.id),
          ]}
          {...form.getInputProps(setting)}
        />
      ))}
      <Checkbox
        label={t("settings.showId")}
        description={t("settings.showIdHint")}
        {...form.getInputProps("show_sma_id", { type: "checkbox" })}
      />
      <Checkbox label={t("rules.igv")} {...form.getInputProps("igv_app", { type: "checkbox" })} />
    </FormCard>
  );
}
