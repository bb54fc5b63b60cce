import { Button, Stack } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { restartAt } from "@/features/account/queries";
import { api, body } from "@/lib/api/client";
import { useMe } from "@/lib/session";
import { Notice } from "@/ui/Notice";
import { warningQuery } from "./queries";

/** What stands above every page: an impersonation, and the installation's warning. */
export function Banners() {
  const { t } = useTranslation();
  const { username, impersonator } = useMe();
  const warning = useQuery(warningQuery).data?.message;
  const release = useMutation({
    mutationFn: () => body(api.POST("/api/v1/hijack/release/")),
    onSuccess: ({ next }) => restartAt(next),
  });
  if (!impersonator && !warning) return null;
  const back = (
    <Button size="xs" variant="default" flex="none" loading={release.isPending} onClick={() => release.mutate()}>
      {t("users.release")}
    </Button>
  );
  return (
    <Stack gap={6} px={20} pt={10}>
      {impersonator && (
        <Notice tone="danger" action={back}>
          {t("users.impersonating", { name: username, impersonator })}
        </Notice>
      )}
      {warning && <Notice tone="warning">{warning}</Notice>}
    </Stack>
  );
}
