import { Button, Checkbox, Group, Stack, TextInput } from "@mantine/core";
import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { useNavigate } from "react-router";
import { type Analysis, below } from "@/features/analysis/queries";
import { api, body, type Schemas } from "@/lib/api/client";
import { noticeSuccess } from "@/lib/notices";
import { Card } from "@/ui/Card";
import { Loaded } from "@/ui/Loaded";
import { Notice } from "@/ui/Notice";
import { Window } from "@/ui/Window";

/** The export and the erasure of all that is held on an analysis's person. */
export function PersonData({ analysis }: { analysis: Analysis }) {
  const { t } = useTranslation();
  const [open, setOpen] = useState(false);
  const holdings = useQuery({
    queryKey: ["analysis", analysis.hash, "person"],
    queryFn: () => body(api.GET("/api/v1/analyses/{hash}/person/", { params: below(analysis) })),
    enabled: open,
  });
  const opener = (
    <Button variant="default" flex="none" onClick={() => setOpen(true)}>
      {t("personData.open")}
    </Button>
  );
  return (
    <Card title={t("personData.title")} hint={t("personData.hint")} actions={opener} flush>
      {open && (
        <Window title={t("personData.title")} size={600} onClose={() => setOpen(false)}>
          <Loaded query={holdings}>{(all) => <Choice analysis={analysis} holdings={all} />}</Loaded>
        </Window>
      )}
    </Card>
  );
}

function Choice({ analysis, holdings }: { analysis: Analysis; holdings: Schemas["PrivacyHolding"][] }) {
  const { t } = useTranslation();
  const navigate = useNavigate();
  const cache = useQueryClient();
  const [analyses, setAnalyses] = useState(holdings.map((each) => each.analysis.hash));
  const [confirmation, setConfirmation] = useState("");
  const chosen = holdings.filter((each) => analyses.includes(each.analysis.hash));
  const frozen = chosen.reduce((sum, each) => sum + each.frozen_reports, 0);
  const erase = useMutation({
    mutationFn: () =>
      api.POST("/api/v1/analyses/{hash}/person/erasure/", {
        params: below(analysis),
        body: { analyses, confirmation },
      }),
    async onSuccess() {
      noticeSuccess(t("personData.erased"));
      await navigate("/analyses", { replace: true, flushSync: true });
      for (const hash of analyses) cache.removeQueries({ queryKey: ["analysis", hash] });
      await cache.invalidateQueries();
    },
  });
  return (
    <Stack>
      {holdings.length > 1 && (
        <Checkbox.Group label={t("personData.choose")} value={analyses} onChange={setAnalyses}>
          <Stack gap="xs" mt="xs">
            {holdings.map(({ analysis: { hash, sample_name, case_id, run }, name }) => (
              <Checkbox
                key={hash}
                value={hash}
                disabled={hash === analysis.hash}
                label={t("personData.analysis", { sample: sample_name, case: case_id, run: run.name })}
                description={name}
              />
            ))}
          </Stack>
        </Checkbox.Group>
      )}
      <Group>
        <Button
          variant="default"
          component="a"
          download
          href={`/api/v1/analyses/${analysis.hash}/person/export/?analyses=${analyses.join()}`}
        >
          {t("personData.export")}
        </Button>
      </Group>
      <Notice tone="warning">
        <Stack gap={6}>
          <span>{t("personData.warning")}</span>
          {frozen > 0 && <strong>{t("personData.frozen", { count: frozen })}</strong>}
          {chosen.some((each) => each.multisamples > 0) && <span>{t("personData.multisamples")}</span>}
          {chosen.some((each) => each.shared_files > 0) && <span>{t("personData.shared")}</span>}
        </Stack>
      </Notice>
      <Group align="end" wrap="nowrap">
        <TextInput
          flex={1}
          label={t("personData.confirm", { case: analysis.case_id })}
          autoComplete="off"
          value={confirmation}
          onChange={(event) => setConfirmation(event.currentTarget.value)}
        />
        <Button
          color="red.9"
          flex="none"
          disabled={confirmation.trim() !== analysis.case_id}
          loading={erase.isPending}
          onClick={() => erase.mutate()}
        >
          {t("personData.erase")}
        </Button>
      </Group>
    </Stack>
  );
}
