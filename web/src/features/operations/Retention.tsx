import { NumberInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { api, body, type Schemas } from "@/lib/api/client";
import { noticeSuccess } from "@/lib/notices";
import { Confirm } from "@/ui/Confirm";
import { FormCard } from "@/ui/FormCard";
import { Loaded } from "@/ui/Loaded";

type Rules = Schemas["UpkeepRetention"];

const RULES = ["reads_days", "alignments_days", "upgrade_backup_days"] as const;

export function Retention() {
  const query = useQuery({ queryKey: ["retention"], queryFn: () => body(api.GET("/api/v1/retention/")) });
  return <Loaded query={query}>{(stored) => <RulesForm stored={stored} />}</Loaded>;
}

function RulesForm({ stored }: { stored: Rules }) {
  const { t } = useTranslation();
  const cache = useQueryClient();
  const [asking, setAsking] = useState(false);
  const whole = (days: number) => (Number.isInteger(days) ? null : t("common.required"));
  const form = useForm<Rules>({
    initialValues: stored,
    validate: { reads_days: whole, alignments_days: whole, upgrade_backup_days: whole },
  });
  const save = useMutation({
    mutationFn: () => body(api.PUT("/api/v1/retention/", { body: form.values })),
    onSuccess(saved) {
      cache.setQueryData(["retention"], saved);
      noticeSuccess(t("operations.retentionSaved"));
    },
    onSettled: () => setAsking(false),
  });
  const submit = ({ reads_days }: Rules) =>
    reads_days > 0 && reads_days !== stored.reads_days ? setAsking(true) : save.mutate();
  return (
    <FormCard
      wide
      title={t("operations.retention")}
      hint={t("operations.retentionHint")}
      saving={save.isPending}
      onSubmit={form.onSubmit(submit)}
    >
      {RULES.map((rule) => (
        <NumberInput
          key={rule}
          label={t(`operations.rules.${rule}`)}
          style={{ alignSelf: "end" }}
          max={36500}
          hideControls
          allowDecimal={false}
          allowNegative={false}
          {...form.getInputProps(rule)}
        />
      ))}
      <Confirm
        danger
        opened={asking}
        title={t("operations.retention")}
        text={t("operations.readsWarning", { days: form.values.reads_days })}
        yes={t("common.save")}
        no={t("common.cancel")}
        busy={save.isPending}
        onYes={() => save.mutate()}
        onNo={() => setAsking(false)}
      />
    </FormCard>
  );
}
