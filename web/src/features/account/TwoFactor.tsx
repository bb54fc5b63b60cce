import { Button, Group, Text } from "@mantine/core";
import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { api, body } from "@/lib/api/client";
import { noticeSuccess } from "@/lib/notices";
import { useMe } from "@/lib/session";
import { Card } from "@/ui/Card";
import { Loaded } from "@/ui/Loaded";
import { Notice } from "@/ui/Notice";
import { Tag } from "@/ui/Tag";
import { Window } from "@/ui/Window";
import { ShortForm } from "./Entrance";
import { Password } from "./fields";
import { askOffer, RecoveryCodes, TwoFactorSetup } from "./TwoFactorSetup";

type Action = "setUp" | "renew" | "disable";

export function TwoFactor() {
  const { t } = useTranslation();
  const cache = useQueryClient();
  const query = useQuery({ queryKey: ["twoFactor"], queryFn: () => body(api.GET("/api/v1/one_time_code/")) });
  const [action, setAction] = useState<Action>();
  function close() {
    setAction(undefined);
    for (const name of ["twoFactor", "signIns"]) void cache.invalidateQueries({ queryKey: [name] });
  }
  return (
    <Card title={t("twoFactor.title")} hint={t("twoFactor.hint")}>
      <Loaded query={query}>
        {({ enabled, required, recovery_codes_left }) => (
          <Group gap="sm">
            <Tag tone={enabled ? "success" : "neutral"}>{t(enabled ? "twoFactor.on" : "twoFactor.off")}</Tag>
            <Text c="dimmed" mr="auto">
              {enabled && t("twoFactor.left", { number: recovery_codes_left })}
            </Text>
            {(enabled ? (["renew", "disable"] as const) : (["setUp"] as const)).map((each) => (
              <Button key={each} variant={enabled ? "default" : undefined} onClick={() => setAction(each)}>
                {t(`twoFactor.${each}`)}
              </Button>
            ))}
            {action && <Change action={action} required={required} onClose={close} />}
          </Group>
        )}
      </Loaded>
    </Card>
  );
}

function Change({ action, required, onClose }: { action: Action; required: boolean; onClose: () => void }) {
  const { t } = useTranslation();
  const { has_password } = useMe();
  const [password, setPassword] = useState("");
  const change = useMutation({
    gcTime: 0,
    meta: { showsErrors: true },
    async mutationFn() {
      if (action === "setUp") return { offer: await askOffer(password) };
      if (action === "renew") return { codes: await body(api.POST("/api/v1/recovery_codes/", { body: { password } })) };
      await api.DELETE("/api/v1/one_time_code/", { body: { password } });
      noticeSuccess(t("twoFactor.disabled"));
      onClose();
      return {};
    },
  });
  const { offer, codes } = change.data ?? {};
  return (
    <Window title={t("twoFactor.title")} size={400} onClose={onClose}>
      {offer && <TwoFactorSetup offer={offer} onDone={onClose} />}
      {codes && <RecoveryCodes codes={codes.recovery_codes ?? []} onDone={onClose} />}
      {!change.data && (
        <ShortForm of={change} submit={t(`twoFactor.${action}`)} onSubmit={() => change.mutate()}>
          {action === "renew" && <Text>{t("twoFactor.renewText")}</Text>}
          {action === "disable" && (
            <Notice tone="warning">{t(required ? "twoFactor.replaceText" : "twoFactor.disableText")}</Notice>
          )}
          {has_password && (
            <Password
              label={t("password.proof")}
              data-autofocus
              value={password}
              onChange={(event) => setPassword(event.currentTarget.value)}
            />
          )}
        </ShortForm>
      )}
    </Window>
  );
}
