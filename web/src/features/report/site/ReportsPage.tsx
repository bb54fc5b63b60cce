import { Button, Checkbox, Group } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { Link } from "react-router";
import { api, body } from "@/lib/api/client";
import { saveFile } from "@/lib/download";
import { errorText } from "@/lib/i18n";
import { Card } from "@/ui/Card";
import { Notice } from "@/ui/Notice";
import { Page } from "@/ui/Page";
import { Templates } from "../templates/Templates";
import { Received } from "./Received";
import { Waiting } from "./Waiting";

export default function ReportsPage() {
  const { t } = useTranslation();
  const demo = (
    <Button component={Link} to="/reports/demo" variant="default">
      {t("route.demoReport")}
    </Button>
  );
  return (
    <Page trail={[{ label: t("route.reports") }]} title={t("route.reports")} actions={demo}>
      <Received />
      <Waiting />
      <Templates />
      <ClinVar />
    </Page>
  );
}

function ClinVar() {
  const { t } = useTranslation();
  const [rationale, setRationale] = useState(false);
  const save = useMutation({
    meta: { showsErrors: true },
    async mutationFn() {
      let leftOut = 0;
      for (let page = 1, pages = 1; page <= pages; page++) {
        const call = api.GET("/api/v1/clinvar_submission/", {
          params: { query: { page, rationale } },
          parseAs: "blob",
        });
        const { headers } = (await call).response;
        saveFile(await body(call), `clinvar-submission-${page}.json`);
        pages = Number(headers.get("X-Pages"));
        leftOut += Number(headers.get("X-Left-Out"));
      }
      return leftOut;
    },
  });
  return (
    <Card title={t("reporting.clinVar")} hint={t("reporting.clinVarHint")}>
      <Group justify="space-between" mb={save.error || save.data ? "md" : 0}>
        <Checkbox
          label={t("reporting.withRationale")}
          checked={rationale}
          onChange={(event) => setRationale(event.currentTarget.checked)}
        />
        <Button variant="default" loading={save.isPending} onClick={() => save.mutate()}>
          {t("reporting.clinVarDownload")}
        </Button>
      </Group>
      {save.error && <Notice tone="warning">{errorText(save.error)}</Notice>}
      {Boolean(save.data) && <Notice tone="warning">{t("reporting.leftOut", { number: save.data })}</Notice>}
    </Card>
  );
}
