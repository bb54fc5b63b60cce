import { NativeSelect, useMantineColorScheme } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { machineOptions } from "@/features/site/machines";
import { machinesQuery } from "@/features/site/queries";
import { api, body, type Schemas } from "@/lib/api/client";
import { LANGUAGES } from "@/lib/i18n";
import { languageAmong, setLanguage } from "@/lib/language";
import { noticeSuccess } from "@/lib/notices";
import { meQuery, useMe } from "@/lib/session";
import { FormCard } from "@/ui/FormCard";

const SCHEMES = ["auto", "light", "dark"] as const;

export function UserSettings() {
  const { t, i18n } = useTranslation();
  const me = useMe();
  const cache = useQueryClient();
  const { colorScheme, setColorScheme } = useMantineColorScheme();
  const form = useForm<Schemas["AccountChanges"]>({
    initialValues: {
      preferred_language: LANGUAGES.find((code) => code === me.preferred_language),
      timezone: me.timezone,
      igv_app: me.igv_app,
      default_machine: me.default_machine,
    },
  });
  const save = useMutation({
    mutationFn: (changes: Schemas["AccountChanges"]) => body(api.PATCH("/api/v1/users/me/", { body: changes })),
    async onSuccess(saved) {
      await setLanguage(languageAmong([saved.preferred_language])).catch(() => undefined); // the shell reports a failure
      cache.setQueryData(meQuery.queryKey, saved);
      noticeSuccess(i18n.t("settings.userSaved"));
    },
  });
  const machines = useQuery(machinesQuery).data ?? [];
  const zones = new Set([me.timezone || "UTC", "UTC", ...Intl.supportedValuesOf("timeZone")]);

  return (
    <FormCard
      title={t("settings.user")}
      hint={`${me.username} · ${t(`role.${me.role}`)}`}
      saving={save.isPending}
      onSubmit={form.onSubmit(
        ({ igv_app, ...values }) => save.mutate({ ...values, igv_app: igv_app === me.igv_app ? undefined : igv_app }), // else it stays the site's
      )}
    >
      <NativeSelect
        label={t("settings.language")}
        data={LANGUAGES.map((value) => ({ value, label: t(`language.${value}`) }))}
        {...form.getInputProps("preferred_language")}
      />
      <NativeSelect
        label={t("settings.timezone")}
        data={[{ value: "", label: t("settings.browserZone") }, ...zones]}
        {...form.getInputProps("timezone")}
      />
      <NativeSelect
        label={t("settings.theme")}
        data={SCHEMES.map((value) => ({ value, label: t(`settings.scheme.${value}`) }))}
        value={colorScheme}
        onChange={(event) => setColorScheme(SCHEMES[event.currentTarget.selectedIndex] ?? "auto")}
      />
      <NativeSelect
        label={t("viewer.setting")}
        data={[
          { value: "panel", label: t("viewer.inPanel") },
          { value: "desktop", label: t("viewer.inDesktop") },
        ]}
        value={form.values.igv_app ? "desktop" : "panel"}
        onChange={(event) => form.setFieldValue("igv_app", event.currentTarget.value === "desktop")}
      />
      <NativeSelect
        label={t("profile.machine")}
        data={[{ value: "", label: t("profile.siteMachine") }, ...machineOptions(machines)]}
        {...form.getInputProps("default_machine")}
      />
    </FormCard>
  );
}
