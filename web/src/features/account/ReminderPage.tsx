import { Anchor, TextInput } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { Link } from "react-router";
import { api } from "@/lib/api/client";
import { Loaded } from "@/ui/Loaded";
import { Notice } from "@/ui/Notice";
import { Entrance, ShortForm } from "./Entrance";
import { loginStateQuery } from "./queries";

export default function ReminderPage() {
  const { t } = useTranslation();
  const state = useQuery(loginStateQuery);
  const [who, setWho] = useState("");
  const send = useMutation({
    meta: { showsErrors: true },
    mutationFn: () => api.POST("/api/v1/password_remind/", { body: { email: who } }),
  });
  const back = (
    <Anchor component={Link} to="/login" mx="auto">
      {t("login.back")}
    </Anchor>
  );
  return (
    <Entrance title={t("route.passwordReminder")} hint={state.data?.mail ? t("password.remindHint") : ""} after={back}>
      <Loaded query={state} inPlace>
        {({ mail }) =>
          !mail || send.isSuccess ? (
            <Notice tone="accent">{t(mail ? "password.sent" : "password.noMail")}</Notice>
          ) : (
            <ShortForm of={send} submit={t("password.send")} onSubmit={() => send.mutate()}>
              <TextInput
                label={t("password.who")}
                autoComplete="username"
                autoCapitalize="none"
                maxLength={254}
                autoFocus
                required
                withAsterisk={false}
                value={who}
                onChange={(event) => setWho(event.currentTarget.value)}
              />
            </ShortForm>
          )
        }
      </Loaded>
    </Entrance>
  );
}
