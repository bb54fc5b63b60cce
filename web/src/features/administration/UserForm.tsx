import { Button, Code, CopyButton, NativeSelect, SimpleGrid, Stack, Text, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useTranslation } from "react-i18next";
import { ShortForm } from "@/features/account/Entrance";
import { emailRule } from "@/features/account/fields";
import { api, body, type Schemas } from "@/lib/api/client";
import { LANGUAGES } from "@/lib/i18n";
import { atMost } from "@/lib/limits";
import { noticeSuccess } from "@/lib/notices";
import { useFormat, useMe } from "@/lib/session";
import { Window } from "@/ui/Window";
import { ofUser, type Site, type User, useChange } from "./queries";

interface Props {
  /** Without one, the form invites. */
  user?: User;
  sites: Site[];
  siteId?: number;
  onInvited: (handover: Schemas["AccountHandover"]) => void;
  onClose: () => void;
}

export function UserForm({ user, sites, siteId, onInvited, onClose }: Props) {
  const { t } = useTranslation();
  const me = useMe();
  const form = useForm({
    initialValues: {
      username: user?.username ?? "",
      email: user?.email ?? "",
      first_name: user?.first_name ?? "",
      last_name: user?.last_name ?? "",
      role: user?.role ?? ("analyst" as const),
      site: String(user?.site_id ?? siteId ?? me.site.id),
      language: me.preferred_language,
    },
    validate: { username: atMost(150), first_name: atMost(150), last_name: atMost(150), email: emailRule },
  });
  const { username, site, language, role: wanted, ...profile } = form.values;
  const roles = user?.assignable_roles ?? sites.find(({ id }) => String(id) === site)?.assignable_roles ?? [];
  const role = roles.includes(wanted) ? wanted : "viewer";
  const save = useChange<void, Schemas["AccountHandover"] | undefined>(
    async () => {
      if (user)
        return void (await api.PATCH("/api/v1/users/{user_id}/", { ...ofUser(user), body: { ...profile, role } }));
      const preferred_language = LANGUAGES.find((code) => code === language);
      return body(
        api.POST("/api/v1/users/", { body: { ...profile, username, role, site_id: Number(site), preferred_language } }),
      );
    },
    (handover) => {
      onClose();
      if (handover) onInvited(handover);
      else noticeSuccess(t("admin.saved"));
    },
    true,
  );
  return (
    <Window title={user?.username ?? t("users.invite")} size={520} onClose={onClose}>
      <ShortForm
        of={save}
        submit={t(user ? "common.save" : "users.inviteNow")}
        onSubmit={form.onSubmit(() => save.mutate())}
      >
        {!user && (
          <TextInput
            label={t("login.username")}
            autoComplete="off"
            data-autofocus
            required
            withAsterisk={false}
            {...form.getInputProps("username")}
          />
        )}
        <TextInput
          label={t("profile.email")}
          description={!user && t("users.emailHint")}
          autoComplete="off"
          inputMode="email"
          {...form.getInputProps("email")}
        />
        <SimpleGrid cols={2}>
          <TextInput label={t("profile.firstName")} autoComplete="off" {...form.getInputProps("first_name")} />
          <TextInput label={t("profile.lastName")} autoComplete="off" {...form.getInputProps("last_name")} />
          <NativeSelect
            label={t("users.role")}
            data={roles.map((value) => ({ value, label: t(`role.${value}`) }))}
            {...form.getInputProps("role")}
            value={role}
          />
          {!user && (
            <NativeSelect
              label={t("settings.language")}
              data={LANGUAGES.map((value) => ({ value, label: t(`language.${value}`) }))}
              {...form.getInputProps("language")}
            />
          )}
        </SimpleGrid>
        {!user && sites.length > 1 && (
          <NativeSelect
            label={t("admin.site")}
            data={sites.map(({ id, name }) => ({ value: String(id), label: name }))}
            {...form.getInputProps("site")}
          />
        )}
      </ShortForm>
    </Window>
  );
}

/** A link that could not be mailed. It is shown this once. */
export function HandedLink({ handover, onClose }: { handover: Schemas["AccountHandover"]; onClose: () => void }) {
  const { t } = useTranslation();
  const format = useFormat();
  const name = handover.user.username;
  const link = new URL(handover.link ?? "", window.location.href).href;
  return (
    <Window title={t("users.linkTitle", { name })} size={520} onClose={onClose}>
      <Stack>
        <Text>{t("users.linkText", { name, date: handover.expires && format.dateTime(handover.expires) })}</Text>
        <Code p="xs" style={{ overflowWrap: "anywhere", userSelect: "all" }}>
          {link}
        </Code>
        <CopyButton value={link}>
          {({ copy, copied }) => (
            <Button data-autofocus onClick={copy}>
              {t(copied ? "token.copied" : "token.copy")}
            </Button>
          )}
        </CopyButton>
      </Stack>
    </Window>
  );
}
