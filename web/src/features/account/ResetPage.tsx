import { Button } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { Link, useNavigate, useSearchParams } from "react-router";
import { api, body } from "@/lib/api/client";
import { statusOf } from "@/lib/api/problem";
import { languageAmong, setLanguage } from "@/lib/language";
import { Loaded } from "@/ui/Loaded";
import { Notice } from "@/ui/Notice";
import { Entrance, ShortForm } from "./Entrance";
import { AgreementBox, NewPassword, newPasswordRules } from "./fields";
import { askLoginState } from "./queries";

/** Where the links of invitations and of resets lead. */
export default function ResetPage() {
  const { t } = useTranslation();
  const navigate = useNavigate();
  const token = useSearchParams()[0].get("token") ?? "";
  const link = useQuery({
    queryKey: ["passwordLink", token],
    gcTime: 0,
    staleTime: Number.POSITIVE_INFINITY,
    async queryFn() {
      await askLoginState();
      const linked = await body(api.POST("/api/v1/password_reset/check/", { body: { token } }));
      void setLanguage(languageAmong([linked.preferred_language])).catch(console.error); // that of the letter
      return linked;
    },
  });
  const form = useForm({
    initialValues: { new_password: "", new_password2: "", is_accepted_agreement: false },
    validate: newPasswordRules,
  });
  const save = useMutation({
    gcTime: 0,
    meta: { showsErrors: true },
    mutationFn: () => api.POST("/api/v1/password_reset/", { body: { token, ...form.values } }),
    onSuccess: () => navigate("/login", { replace: true, state: "passwordSet" }),
  });
  return (
    <Entrance
      title={t(link.data?.invitation ? "password.welcome" : "route.passwordReset")}
      hint={link.data && t("password.choose", { name: link.data.username })}
    >
      {statusOf(link.error) === 400 ? (
        <>
          <Notice tone="warning">{t("problem.password_link_error")}</Notice>
          <Button component={Link} to="/password_reminder">
            {t("password.newLink")}
          </Button>
        </>
      ) : (
        <Loaded query={link} inPlace>
          {({ username, invitation }) => (
            <ShortForm
              of={save}
              submit={t("password.set")}
              disabled={invitation && !form.values.is_accepted_agreement}
              onSubmit={form.onSubmit(() => save.mutate())}
            >
              <input hidden readOnly autoComplete="username" value={username} />
              <NewPassword inputs={form.getInputProps} />
              {invitation && <AgreementBox {...form.getInputProps("is_accepted_agreement", { type: "checkbox" })} />}
            </ShortForm>
          )}
        </Loaded>
      )}
    </Entrance>
  );
}
