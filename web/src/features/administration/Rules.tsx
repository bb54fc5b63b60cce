import { Checkbox, NumberInput, Stack } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useTranslation } from "react-i18next";
import { api } from "@/lib/api/client";
import { noticeSuccess } from "@/lib/notices";
import { useSite } from "@/lib/session";
import { FormCard } from "@/ui/FormCard";
import { useChange } from "./queries";

const MINUTES = { min: 5, max: 720 };

export function Rules() {
  const { t } = useTranslation();
  const { auto_logout_minutes, require_two_factor, require_agreement } = useSite();
  const form = useForm({
    initialValues: { auto_logout_minutes, require_two_factor, require_agreement },
    validate: {
      auto_logout_minutes: (n) => (n >= MINUTES.min && n <= MINUTES.max ? null : t("parameter.range", MINUTES)),
    },
  });
  const save = useChange(
    (body: typeof form.values) => api.PATCH("/api/v1/site/info/", { body }),
    () => noticeSuccess(t("settings.siteSaved")),
  );
  return (
    <FormCard
      title={t("admin.tab.rules")}
      hint={t("rules.hint")}
      saving={save.isPending}
      onSubmit={form.onSubmit((values) => save.mutate(values))}
    >
      <Stack style={{ gridColumn: "1 / -1" }}>
        <NumberInput
          label={t("rules.idle")}
          hideControls
          allowDecimal={false}
          styles={{ wrapper: { width: 100 } }}
          {...form.getInputProps("auto_logout_minutes")}
        />
        <Checkbox
          label={t("rules.twoFactor")}
          description={t("rules.twoFactorHint")}
          {...form.getInputProps("require_two_factor", { type: "checkbox" })}
        />
        <Checkbox label={t("rules.agreement")} {...form.getInputProps("require_agreement", { type: "checkbox" })} />
      </Stack>
    </FormCard>
  );
}
