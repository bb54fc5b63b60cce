import { TextInput } from "@mantine/core";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import type { Analysis } from "@/features/analysis/queries";
import { api, type Schemas } from "@/lib/api/client";
import { Prose } from "../fields/Prose";
import { of, useStep, type Version } from "../queries";
import { Dialog } from "./Dialog";
import { WarningsNotice } from "./WarningsNotice";

export interface StepProps {
  analysis: Analysis;
  version: Version;
  onClose: () => void;
}

export function SignDialog({ analysis, version, seen, onClose }: StepProps & { seen: Schemas["ReportPreview"] }) {
  const { t } = useTranslation();
  const [password, setPassword] = useState("");
  const sign = useStep(
    analysis,
    () =>
      api.POST("/api/v1/report_versions/{report_version_id}/signature/", {
        params: of(version),
        body: { password, content_hash: seen.data.content_hash },
      }),
    { showsErrors: true },
  );
  return (
    <Dialog
      title={t("reporting.signTitle", { number: version.number })}
      text={t("reporting.signText")}
      yes={t("reporting.signYes")}
      ready={password !== ""}
      step={sign}
      onYes={() => sign.mutate(undefined, { onSuccess: onClose })}
      onClose={onClose}
    >
      <WarningsNotice warnings={seen.warnings} />
      <TextInput
        data-autofocus
        type="password"
        autoComplete="off"
        label={t("reporting.password")}
        value={password}
        onChange={(event) => setPassword(event.currentTarget.value)}
      />
    </Dialog>
  );
}

export function ReturnDialog({ analysis, version, onClose }: StepProps) {
  const { t } = useTranslation();
  const [comment, setComment] = useState("");
  const send = useStep(
    analysis,
    () =>
      api.POST("/api/v1/report_versions/{report_version_id}/rejection/", { params: of(version), body: { comment } }),
    { showsErrors: true },
  );
  return (
    <Dialog
      title={t("reporting.returnTitle")}
      text={t("reporting.returnText")}
      yes={t("reporting.returnYes")}
      ready={comment.trim() !== ""}
      step={send}
      onYes={() => send.mutate(undefined, { onSuccess: onClose })}
      onClose={onClose}
    >
      <Prose data-autofocus label={t("reporting.comment")} limit={4000} value={comment} onChange={setComment} />
    </Dialog>
  );
}
