import { Anchor, Checkbox, Group, PasswordInput, type PasswordInputProps, TextInput } from "@mantine/core";
import type { ComponentProps } from "react";
import { useTranslation } from "react-i18next";
import { i18n } from "@/lib/i18n";

export function Password(props: PasswordInputProps) {
  const { t } = useTranslation();
  return (
    <PasswordInput
      autoComplete="current-password"
      required
      withAsterisk={false}
      visibilityToggleButtonProps={{ "aria-label": t("login.reveal") }}
      {...props}
    />
  );
}

type Inputs = (name: "new_password" | "new_password2") => object;

/** A new password, typed twice. */
export function NewPassword({ inputs }: { inputs: Inputs }) {
  const { t } = useTranslation();
  return (
    <>
      <Password
        label={t("password.new")}
        description={t("password.rules")}
        inputWrapperOrder={["label", "input", "description", "error"]}
        autoComplete="new-password"
        {...inputs("new_password")}
      />
      <Password label={t("password.repeat")} autoComplete="new-password" {...inputs("new_password2")} />
    </>
  );
}

export const newPasswordRules = {
  new_password: (text: string) =>
    /^(?=.*\p{Lu})(?=.*\p{Ll})(?=.*\p{Nd}).{12,256}$/su.test(text) ? null : i18n.t("problem.weak_password_error"),
  new_password2: (text: string, values: { new_password: string }) =>
    text === values.new_password ? null : i18n.t("problem.password_mismatch_error"),
};

export const emailRule = (text = "") =>
  /^\s*([^\s@]+@[^\s@]+\.[^\s@]+)?\s*$/.test(text) ? null : i18n.t("problem.invalid_email_error");

export function CodeInput({ value, onChange }: { value: string; onChange: (code: string) => void }) {
  const { t } = useTranslation();
  return (
    <TextInput
      label={t("twoFactor.code")}
      autoComplete="one-time-code"
      autoCapitalize="none"
      spellCheck={false}
      maxLength={64}
      autoFocus
      required
      withAsterisk={false}
      value={value}
      onChange={(event) => onChange(event.currentTarget.value)}
    />
  );
}

/** The policies open in another tab, so that the form stays as it is. */
export function AgreementBox(props: ComponentProps<typeof Checkbox>) {
  const { t } = useTranslation();
  const links = (
    <Group component="span" gap="md">
      <Anchor href="#/privacy_notice" target="_blank" size="xs">
        {t("agreement.privacy")}
      </Anchor>
      <Anchor href="#/cookie_policy" target="_blank" size="xs">
        {t("agreement.cookies")}
      </Anchor>
    </Group>
  );
  return <Checkbox label={t("agreement.accept")} description={links} {...props} />;
}
