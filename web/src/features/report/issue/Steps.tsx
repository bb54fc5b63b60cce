import { Button, Group } from "@mantine/core";
import { IconDownload, IconSignature } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import type { Analysis } from "@/features/analysis/queries";
import { api, body, type Schemas } from "@/lib/api/client";
import { saveFile } from "@/lib/download";
import { noticeSuccess, noticeWarning } from "@/lib/notices";
import { useCan, useMe } from "@/lib/session";
import { Confirm } from "@/ui/Confirm";
import { of, settingsQuery, startDraft, useStep, type Version } from "../queries";
import { DeleteDraft } from "./DeleteDraft";
import { ReturnDialog, SignDialog } from "./Review";
import { WarningsNotice } from "./WarningsNotice";

type Preview = Schemas["ReportPreview"];

interface Props {
  analysis: Analysis;
  version?: Version;
  preview: Preview;
  /** The preview shows all that has been changed. */
  settled: boolean;
}

/** The ways on from a draft. Each acts on the content that was on screen when the user asked for it. */
export function Steps({ analysis, version, preview, settled }: Props) {
  const { t } = useTranslation();
  const { username } = useMe();
  const canEdit = useCan("edit");
  const reviewing = useCan("sign") && version && !version.authors.includes(username) ? version : undefined;
  const signOff = useQuery(settingsQuery).data?.report_sign_off;
  const [asked, ask] = useState<{ step: "freeze" | "sign" | "return"; seen: Preview }>();
  const close = () => ask(undefined);
  const status = version?.status ?? "draft";

  const submit = useStep(analysis, async (content_hash: string) =>
    api.POST("/api/v1/report_versions/{report_version_id}/submission/", {
      params: of(version ?? (await startDraft(analysis))),
      body: { content_hash },
    }),
  );
  const download = useStep(
    analysis,
    async (content_hash: string | undefined) => {
      const draft = version ?? (await startDraft(analysis));
      const path = "/api/v1/report_versions/{report_version_id}/download/";
      const call = content_hash
        ? api.POST(path, { params: { ...of(draft), query: { content_hash } }, parseAs: "blob" })
        : api.GET(path, { params: { ...of(draft), query: { draft: true } }, parseAs: "blob" });
      const unsigned = (await call).response.headers.get("Content-Disposition")?.includes("-DRAFT.pdf");
      saveFile(await body(call), `${analysis.case_id}-report-v${draft.number}${unsigned ? "-DRAFT" : ""}.pdf`);
      if (content_hash && unsigned) noticeWarning(t("problem.report_unsigned_error"));
      else if (content_hash) noticeSuccess(t("reporting.saved"));
    },
    { failure: t("reporting.downloadError") },
  );

  const final = settled && preview.obstacles.length === 0;
  const mayFreeze = status === "signed" || signOff === false;
  return (
    <Group gap="xs">
      {canEdit && version && <DeleteDraft analysis={analysis} version={version} disabled={!settled} />}
      {(canEdit || version) && (
        <Button variant="default" disabled={!settled} onClick={() => download.mutate(undefined)}>
          {t("reporting.draftPdf")}
        </Button>
      )}
      {canEdit && status === "draft" && !reviewing && (
        <Button
          variant={mayFreeze ? "default" : "filled"}
          disabled={!final}
          loading={submit.isPending}
          onClick={() => submit.mutate(preview.data.content_hash)}
        >
          {t("reporting.submit")}
        </Button>
      )}
      {reviewing && status !== "draft" && (
        <Button variant="default" onClick={() => ask({ step: "return", seen: preview })}>
          {t("reporting.return")}
        </Button>
      )}
      {reviewing && status !== "signed" && (
        <Button
          variant={mayFreeze ? "default" : "filled"}
          leftSection={<IconSignature size={16} aria-hidden />}
          disabled={!final}
          onClick={() => ask({ step: "sign", seen: preview })}
        >
          {t("reporting.sign")}
        </Button>
      )}
      {canEdit && mayFreeze && (
        <Button
          leftSection={<IconDownload size={16} aria-hidden />}
          disabled={!final}
          onClick={() => ask({ step: "freeze", seen: preview })}
        >
          {t("reporting.download")}
        </Button>
      )}
      <Confirm
        opened={asked?.step === "freeze"}
        busy={download.isPending}
        title={t("reporting.freezeTitle")}
        text={t("reporting.freezeText")}
        yes={t("reporting.freeze")}
        no={t("common.cancel")}
        onYes={() => asked && download.mutate(asked.seen.data.content_hash, { onSettled: close })}
        onNo={close}
      >
        <WarningsNotice warnings={asked?.seen.warnings ?? []} />
      </Confirm>
      {reviewing && asked?.step === "sign" && (
        <SignDialog analysis={analysis} version={reviewing} seen={asked.seen} onClose={close} />
      )}
      {reviewing && asked?.step === "return" && (
        <ReturnDialog analysis={analysis} version={reviewing} onClose={close} />
      )}
    </Group>
  );
}
