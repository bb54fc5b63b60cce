import { Box, Button, Code, Group, Image, Stack, Text } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { api, body, type Schemas } from "@/lib/api/client";
import { saveFile } from "@/lib/download";
import { noticeSuccess } from "@/lib/notices";
import { Loaded } from "@/ui/Loaded";
import { ShortForm } from "./Entrance";
import { CodeInput } from "./fields";

export const askOffer = (password?: string) => body(api.POST("/api/v1/one_time_code/", { body: { password } }));

/** Leads from the QR code to the recovery codes. Without an offer, the sign-in must be fresh enough to get one. */
export function TwoFactorSetup({ offer, onDone }: { offer?: Schemas["AccountOffer"]; onDone: () => unknown }) {
  const { t } = useTranslation();
  const [code, setCode] = useState("");
  const query = useQuery({
    queryKey: ["loginState", "offer"],
    queryFn: () => offer ?? askOffer(),
    gcTime: 0,
    staleTime: Number.POSITIVE_INFINITY,
  });
  const verify = useMutation({
    gcTime: 0,
    meta: { showsErrors: true },
    mutationFn: () => body(api.POST("/api/v1/verify_code/", { body: { code } })),
    onSuccess: () => noticeSuccess(t("twoFactor.enabled")),
  });
  if (verify.data) return <RecoveryCodes codes={verify.data.recovery_codes ?? []} onDone={onDone} />;
  return (
    <Loaded query={query} inPlace>
      {({ qr_code, secret }) => (
        <ShortForm of={verify} submit={t("twoFactor.verify")} onSubmit={() => verify.mutate()}>
          <Text>{t("twoFactor.scan")}</Text>
          <Box bg="white" p={12} mx="auto" bdrs="md">
            <Image src={qr_code} alt={t("twoFactor.qr")} w={200} h={200} />
          </Box>
          <Stack gap={4} align="center">
            <Text size="xs" c="dimmed">
              {t("twoFactor.key")}
            </Text>
            <Code>{secret.replace(/.{4}(?=.)/g, "$& ")}</Code>
          </Stack>
          <CodeInput value={code} onChange={setCode} />
        </ShortForm>
      )}
    </Loaded>
  );
}

export function RecoveryCodes({ codes, onDone }: { codes: string[]; onDone: () => unknown }) {
  const { t } = useTranslation();
  const text = codes.join("\n");
  return (
    <Stack>
      <Text fw={600}>{t("twoFactor.recovery")}</Text>
      <Text mt={-12}>{t("twoFactor.keep")}</Text>
      <Code block ta="center" lh={1.8}>
        {text}
      </Code>
      <Group grow gap="xs" preventGrowOverflow={false}>
        <Button variant="default" onClick={() => saveFile(new Blob([text, "\n"]), "variantry-recovery-codes.txt")}>
          {t("twoFactor.download")}
        </Button>
        <Button onClick={onDone}>{t("twoFactor.kept")}</Button>
      </Group>
    </Stack>
  );
}
