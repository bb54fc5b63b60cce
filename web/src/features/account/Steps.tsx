import { Anchor } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { api, type Schemas } from "@/lib/api/client";
import { codeOf } from "@/lib/api/problem";
import { Entrance, ShortForm } from "./Entrance";
import { AgreementBox, CodeInput } from "./fields";
import { restartAt, signOut } from "./queries";
import { TwoFactorSetup } from "./TwoFactorSetup";

interface Props {
  step: NonNullable<Schemas["AccountLoginState"]["step"]>;
  /** Asks the server what comes next. */
  onDone: () => Promise<void>;
}

/** What is left of signing in after the password. */
export function Step({ step, onDone }: Props) {
  const { t } = useTranslation();
  const [code, setCode] = useState("");
  const [accepted, setAccepted] = useState(false);
  const send = useMutation({
    meta: { showsErrors: true },
    async mutationFn() {
      if (step === "code") await api.POST("/api/v1/verify_code/", { body: { code } });
      else await api.POST("/api/v1/users/agree_policy/", { body: { is_accepted_agreement: accepted } });
      await onDone();
    },
    onError: (error) => codeOf(error) === "not_authenticated" && onDone(),
  });
  const back = (
    <Anchor component="button" type="button" mx="auto" onClick={() => signOut().catch(() => restartAt("/login"))}>
      {t("login.back")}
    </Anchor>
  );
  if (step === "agreement")
    return (
      <Entrance title={t("agreement.title")} hint={t("agreement.hint")} after={back}>
        <ShortForm of={send} submit={t("login.continue")} disabled={!accepted} onSubmit={() => send.mutate()}>
          <AgreementBox checked={accepted} onChange={(event) => setAccepted(event.currentTarget.checked)} />
        </ShortForm>
      </Entrance>
    );
  return (
    <Entrance
      title={t("twoFactor.title")}
      hint={t(step === "code" ? "twoFactor.enter" : "twoFactor.required")}
      after={back}
    >
      {step === "code" ? (
        <ShortForm of={send} submit={t("twoFactor.verify")} onSubmit={() => send.mutate()}>
          <CodeInput value={code} onChange={setCode} />
        </ShortForm>
      ) : (
        <TwoFactorSetup onDone={onDone} />
      )}
    </Entrance>
  );
}
