import { Box, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { api, body } from "@/lib/api/client";
import { codeOf, statusOf } from "@/lib/api/problem";
import { errorText } from "@/lib/i18n";
import { atMost } from "@/lib/limits";
import { noticeSuccess, noticeWarning } from "@/lib/notices";
import { meQuery, useFormat, useMe } from "@/lib/session";
import { FormCard } from "@/ui/FormCard";
import { Notice } from "@/ui/Notice";
import { Page } from "@/ui/Page";
import { AgreementBox, emailRule, NewPassword, newPasswordRules, Password } from "./fields";
import { SignIns } from "./SignIns";
import { TwoFactor } from "./TwoFactor";

const WHOLE_ROW = { gridColumn: "1 / -1" };

export default function AccountPage() {
  const { t } = useTranslation();
  const { impersonator } = useMe();
  return (
    <Page
      trail={[{ label: t("route.settings"), to: "/settings" }, { label: t("route.account") }]}
      title={t("route.account")}
      width="narrow"
    >
      {impersonator ? (
        <Notice tone="warning">{t("problem.impersonation_error")}</Notice>
      ) : (
        <>
          <Profile />
          <PasswordChange />
          <TwoFactor />
          <SignIns />
        </>
      )}
    </Page>
  );
}

function Profile() {
  const { t } = useTranslation();
  const me = useMe();
  const format = useFormat();
  const cache = useQueryClient();
  const { first_name, last_name, email, is_accepted_agreement } = me;
  const form = useForm({
    initialValues: { first_name, last_name, email, password: "", accepted: is_accepted_agreement },
    validate: { first_name: atMost(150), last_name: atMost(150), email: emailRule },
  });
  const save = useMutation({
    gcTime: 0,
    async mutationFn({ accepted, ...changes }: typeof form.values) {
      const saved = await body(api.PATCH("/api/v1/users/me/", { body: changes }));
      if (accepted !== is_accepted_agreement)
        await api.POST("/api/v1/users/agree_policy/", { body: { is_accepted_agreement: accepted } });
      return { ...saved, is_accepted_agreement: accepted };
    },
    onSuccess(saved) {
      cache.setQueryData(meQuery.queryKey, saved);
      form.setFieldValue("password", "");
      noticeSuccess(t("settings.userSaved"));
    },
  });
  const lastLogin = me.last_login && `${t("profile.lastLogin")}: ${format.dateTime(me.last_login)}`;
  return (
    <FormCard
      title={t("profile.title")}
      hint={[me.username, t(`role.${me.role}`), lastLogin].filter(Boolean).join(" · ")}
      saving={save.isPending}
      onSubmit={form.onSubmit((values) => save.mutate(values))}
    >
      <TextInput label={t("profile.firstName")} autoComplete="given-name" {...form.getInputProps("first_name")} />
      <TextInput label={t("profile.lastName")} autoComplete="family-name" {...form.getInputProps("last_name")} />
      <TextInput label={t("profile.email")} autoComplete="email" inputMode="email" {...form.getInputProps("email")} />
      {me.has_password && form.values.email.trim() !== email && (
        <Password label={t("password.proof")} {...form.getInputProps("password")} />
      )}
      <AgreementBox style={WHOLE_ROW} {...form.getInputProps("accepted", { type: "checkbox" })} />
    </FormCard>
  );
}

function PasswordChange() {
  const { t } = useTranslation();
  const { has_password } = useMe();
  const cache = useQueryClient();
  const form = useForm({
    initialValues: { old_password: "", new_password: "", new_password2: "" },
    validate: newPasswordRules,
  });
  const save = useMutation({
    gcTime: 0,
    meta: { showsErrors: true },
    mutationFn: () => api.POST("/api/v1/users/me/", { body: form.values }),
    onSuccess() {
      form.reset();
      noticeSuccess(t("password.changed"));
      return cache.invalidateQueries();
    },
    onError(error) {
      if (codeOf(error) === "invalid_password_error") form.setFieldError("old_password", errorText(error));
      noticeWarning(t("password.notSaved"), `${errorText(error)} ${statusOf(error) || ""}`);
    },
  });
  return (
    <FormCard
      title={t("password.change")}
      hint={t("password.changeHint")}
      saving={save.isPending}
      onSubmit={form.onSubmit(() => save.mutate())}
    >
      {has_password && (
        <>
          <Password label={t("password.current")} {...form.getInputProps("old_password")} />
          <Box visibleFrom="xs" />
        </>
      )}
      <NewPassword inputs={form.getInputProps} />
    </FormCard>
  );
}
