import { NativeSelect } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { useAddress } from "@/lib/address";
import { api } from "@/lib/api/client";
import { noticeSuccess } from "@/lib/notices";
import { Loaded } from "@/ui/Loaded";
import { Notice } from "@/ui/Notice";
import { LanguageSelect } from "../fields/LanguageSelect";
import { Prose } from "../fields/Prose";
import { customersQuery, type Language, of, startDraft, useStep } from "../queries";
import { Dialog } from "./Dialog";
import type { StepProps } from "./Review";

export function AmendDialog({ analysis, version, onClose }: StepProps) {
  const { t } = useTranslation();
  const [, change] = useAddress();
  const [reason, setReason] = useState("");
  const amend = useStep(
    analysis,
    async () => {
      await api.POST("/api/v1/report_versions/{report_version_id}/amendments/", {
        params: of(version),
        body: { reason },
      });
      change({ version: undefined });
    },
    { showsErrors: true },
  );
  return (
    <Dialog
      title={t("reporting.amendTitle", { number: version.number })}
      text={t("reporting.amendText")}
      yes={t("reporting.amendYes")}
      ready={reason.trim() !== ""}
      step={amend}
      onYes={() => amend.mutate()}
      onClose={onClose}
    >
      <Prose data-autofocus label={t("reporting.reason")} limit={4000} value={reason} onChange={setReason} />
    </Dialog>
  );
}

export function TranslateDialog({ analysis, version, onClose }: StepProps) {
  const { t } = useTranslation();
  const [, change] = useAddress();
  const [lang, setLang] = useState<Language>(version.lang);
  const start = useStep(
    analysis,
    async () => {
      // Gene texts are kept by language, so this one's must not pass for the other's.
      const edits = { ...version.edits, genes: undefined, drugs: undefined };
      await startDraft(analysis, { lang, kind: version.kind, template: version.template, edits });
      change({ version: undefined });
    },
    { showsErrors: true },
  );
  return (
    <Dialog
      title={t("reporting.translate")}
      text={t("reporting.translateText")}
      yes={t("reporting.translateYes")}
      ready={lang !== version.lang}
      step={start}
      onYes={() => start.mutate()}
      onClose={onClose}
    >
      <LanguageSelect value={lang} onChange={setLang} />
    </Dialog>
  );
}

export const release = (version: { id: number }, customer_id: number, withdraw = false) =>
  api.POST("/api/v1/report_versions/{report_version_id}/release/", {
    params: of(version),
    body: { customer_id, withdraw },
  });

export function ReleaseDialog({ analysis, version, onClose }: StepProps) {
  const { t } = useTranslation();
  const customers = useQuery(customersQuery);
  const [customer, setCustomer] = useState("");
  const send = useStep(analysis, () => release(version, Number(customer)), { showsErrors: true });
  function onSuccess() {
    noticeSuccess(t("reporting.released"));
    onClose();
  }
  return (
    <Dialog
      title={t("reporting.releaseTitle", { number: version.number })}
      text={t("reporting.releaseText")}
      yes={t("reporting.releaseYes")}
      ready={customer !== ""}
      step={send}
      onYes={() => send.mutate(undefined, { onSuccess })}
      onClose={onClose}
    >
      <Loaded query={customers} inPlace>
        {(all) =>
          all.length === 0 ? (
            <Notice tone="accent">{t("reporting.noCustomers")}</Notice>
          ) : (
            <NativeSelect
              label={t("reporting.customer")}
              data={[
                { value: "", label: t("reporting.choose") },
                ...all.map(({ id, name }) => ({ value: String(id), label: name })),
              ]}
              value={customer}
              onChange={(event) => setCustomer(event.currentTarget.value)}
            />
          )
        }
      </Loaded>
    </Dialog>
  );
}
