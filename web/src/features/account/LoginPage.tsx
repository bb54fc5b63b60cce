import { Anchor, Button, Divider, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useEffect } from "react";
import { useTranslation } from "react-i18next";
import { Link, useLocation, useNavigate, useSearchParams } from "react-router";
import { api, body, type Schemas } from "@/lib/api/client";
import { codeOf } from "@/lib/api/problem";
import { problemText } from "@/lib/i18n";
import { afterLogin } from "@/lib/paths";
import { Notice } from "@/ui/Notice";
import { Entrance, ShortForm } from "./Entrance";
import { Password } from "./fields";
import { askLoginState, loginStateQuery } from "./queries";
import { Step } from "./Steps";

/** The refusals with which the identity provider's callback can lead here. */
const CALLBACK_ERRORS = ["oidc_error", "oidc_unknown_error", "account_deactivated_error", "access_closed_error"];

export default function LoginPage() {
  const navigate = useNavigate();
  const next = afterLogin(useSearchParams()[0].get("next"));
  const cache = useQueryClient();
  const state = useQuery({ ...loginStateQuery, refetchOnWindowFocus: false }).data;
  // Nothing of an earlier session stays, so the browser's Back button shows no patient.
  useEffect(() => cache.removeQueries({ predicate: ({ queryKey }) => queryKey[0] !== "loginState" }), [cache]);

  async function goOn() {
    if ((await cache.fetchQuery(loginStateQuery)).logged_in) await navigate(next, { replace: true });
  }
  return state?.step ? (
    <Step key={state.step} step={state.step} onDone={goOn} />
  ) : (
    <Credentials provider={state?.oidc_name} next={next} onDone={goOn} />
  );
}

function Credentials({ provider, next, onDone }: { provider?: string; next: string; onDone: () => Promise<void> }) {
  const { t } = useTranslation();
  const reason: unknown = useLocation().state;
  const [params] = useSearchParams();
  const refusal = CALLBACK_ERRORS.find((code) => code === params.get("error"));
  const form = useForm({ initialValues: { username: "", password: "" } });
  const signIn = useMutation({
    gcTime: 0,
    meta: { showsErrors: true },
    async mutationFn(credentials: Schemas["AccountCredentials"]) {
      await askLoginState();
      await api.POST("/api/v1/login/", { body: credentials });
      await onDone();
    },
  });
  const askActivation = useMutation({ mutationFn: () => api.POST("/api/v1/activation_email/", { body: form.values }) });
  const leave = useMutation({
    mutationFn: async () =>
      window.location.assign((await body(api.POST("/api/v1/oidc/start/", { body: { next } }))).url),
  });

  const forgotten = (
    <Anchor component={Link} to="/password_reminder" size="xs" ml="auto" mt={-8}>
      {t("login.forgotten")}
    </Anchor>
  );
  return (
    <Entrance title={t("login.title")} hint={t("login.tagline")}>
      {signIn.isIdle && reason === "idle" && <Notice tone="accent">{t("login.idle")}</Notice>}
      {signIn.isIdle && reason === "passwordSet" && <Notice tone="accent">{t("password.wasSet")}</Notice>}
      {signIn.isIdle && refusal && <Notice tone="danger">{problemText({ code: refusal, detail: "" })}</Notice>}
      <ShortForm of={signIn} submit={t("login.submit")} onSubmit={form.onSubmit((values) => signIn.mutate(values))}>
        {codeOf(signIn.error) === "account_deactivated_error" &&
          (askActivation.isSuccess ? (
            <Notice tone="accent">{t("login.activationAsked")}</Notice>
          ) : (
            <Button variant="default" loading={askActivation.isPending} onClick={() => askActivation.mutate()}>
              {t("login.askActivation")}
            </Button>
          ))}
        <TextInput
          label={t("login.username")}
          autoComplete="username"
          autoCapitalize="none"
          autoFocus
          required
          withAsterisk={false}
          {...form.getInputProps("username")}
        />
        <Password label={t("login.password")} {...form.getInputProps("password")} />
        {forgotten}
      </ShortForm>
      {provider && (
        <>
          <Divider label={t("login.or")} />
          <Button variant="default" loading={leave.isPending} onClick={() => leave.mutate()}>
            {t("login.withProvider", { name: provider })}
          </Button>
        </>
      )}
    </Entrance>
  );
}
