import { Button, Center, PasswordInput, Stack, Text, TextInput, Title } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { useNavigate, useSearchParams } from "react-router";
import { api, type Schemas } from "@/lib/api/client";
import { errorText } from "@/lib/i18n";
import { afterLogin } from "@/lib/paths";
import { Card } from "@/ui/Card";
import { Logo } from "@/ui/Logo";
import { Notice } from "@/ui/Notice";
import { LanguageSwitch } from "./LanguageSwitch";

export default function LoginPage() {
  const { t } = useTranslation();
  const navigate = useNavigate();
  const [params] = useSearchParams();
  const cache = useQueryClient();
  const form = useForm({ initialValues: { username: "", password: "" } });
  const signIn = useMutation({
    meta: { showsErrors: true },
    async mutationFn(credentials: Schemas["AccountCredentials"]) {
      await api.GET("/api/v1/logged_in/"); // sets the CSRF cookie
      await api.POST("/api/v1/login/", { body: credentials });
      cache.removeQueries(); // nothing of an earlier user stays
      await navigate(afterLogin(params.get("next")), { replace: true });
    },
  });

  return (
    <Center component="main" mih="100dvh" p="md">
      <Stack w={380} gap="xl" mb={80}>
        <Stack align="center" gap={4}>
          <Logo size={44} />
          <Title mt="sm">{t("login.title")}</Title>
          <Text c="dimmed">{t("login.tagline")}</Text>
        </Stack>
        <Card>
          <form onSubmit={form.onSubmit((values) => signIn.mutate(values))}>
            <Stack>
              {signIn.isError && <Notice tone="danger">{errorText(signIn.error)}</Notice>}
              <TextInput
                label={t("login.username")}
                autoComplete="username"
                autoCapitalize="none"
                autoFocus
                required
                withAsterisk={false}
                {...form.getInputProps("username")}
              />
              <PasswordInput
                label={t("login.password")}
                autoComplete="current-password"
                required
                withAsterisk={false}
                visibilityToggleButtonProps={{ "aria-label": t("login.reveal") }}
                {...form.getInputProps("password")}
              />
              <Button type="submit" mt={4} loading={signIn.isPending}>
                {t("login.submit")}
              </Button>
            </Stack>
          </form>
        </Card>
        <LanguageSwitch />
      </Stack>
    </Center>
  );
}
