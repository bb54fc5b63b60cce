import { Button, FileButton, Group, Stack, Text, TextInput } from "@mantine/core";
import { IconFileImport, IconPlus } from "@tabler/icons-react";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { type Analysis, below } from "@/features/analysis/queries";
import { api, body, type Schemas } from "@/lib/api/client";
import { base64 } from "@/lib/base64";
import { saveErrorText } from "@/lib/notices";
import { Loaded } from "@/ui/Loaded";
import { Notice } from "@/ui/Notice";
import { Window } from "@/ui/Window";
import classes from "./Family.module.css";
import { impliedSex, MemberRow, type Row } from "./MemberRow";
import { limitsQuery, type Multisample, useRefresh } from "./queries";

interface Props {
  analysis: Analysis;
  onMade: (multisample: Multisample) => void;
  onClose: () => void;
}

let keys = 0;

const newRow = (relation: Row["relation"], rest?: Partial<Row>): Row => ({
  key: ++keys,
  relation,
  sex: "unknown",
  affected_status: relation === "proband" ? "affected" : "unaffected",
  ...rest,
});

export function NewMultisample(props: Props) {
  const { t } = useTranslation();
  const query = useQuery(limitsQuery);
  return (
    <Window title={t("multisample.new")} size={900} onClose={props.onClose}>
      <Loaded query={query} inPlace>
        {(limits) => <Form {...props} limits={limits} />}
      </Loaded>
    </Window>
  );
}

function Form({ analysis, limits, onMade, onClose }: Props & { limits: Schemas["FamilyMetadata"] }) {
  const { t } = useTranslation();
  const refresh = useRefresh(analysis);
  const tumour = analysis.analysis_version.family === "somatic";
  const relations = (tumour ? limits.somatic_relations : limits.germline_relations) as Row["relation"][];
  const [name, setName] = useState(limits.generated_name);
  const [rows, setRows] = useState(() => [
    newRow("proband", { sample: { value: analysis.hash, label: analysis.sample_name } }),
    ...(tumour ? [newRow("normal")] : [newRow("mother"), newRow("father")]),
  ]);
  const create = useMutation({
    meta: { showsErrors: true },
    mutationFn() {
      const samples = rows.map(({ sample, relation, sex, affected_status }) => ({
        analysis_hash: sample?.value,
        sex: impliedSex(relation) ?? sex,
        relation,
        affected_status,
      }));
      return body(api.POST("/api/v1/multisample_analysis/", { body: { name, samples } }));
    },
    async onSuccess(made) {
      await refresh();
      onMade(made);
      onClose();
    },
  });
  const ped = useMutation({
    meta: { showsErrors: true },
    mutationFn: async (file: File) =>
      body(
        api.POST("/api/v1/analyses/{hash}/multisample_ped/", {
          params: below(analysis),
          body: { content: await base64(file) },
        }),
      ),
    onSuccess({ samples }) {
      create.reset();
      setRows(
        samples.map(
          ({ relation, sex = "unknown", affected_status = "unknown", analysis_hash = "", sample_name, run_name }) => {
            const sample = {
              value: analysis_hash,
              label: t("multisample.sampleOption", { sample: sample_name, run: run_name }),
            };
            return newRow(relation as Row["relation"], { sex, affected_status, sample });
          },
        ),
      );
    },
  });
  const error = create.error ?? ped.error;
  const titles = [
    t("multisample.sample"),
    t("multisample.relation"),
    t("multisample.sex"),
    !tumour && t("multisample.status"),
  ];
  return (
    <Stack>
      <TextInput
        label={t("multisample.name")}
        description={t("multisample.nameHint")}
        value={name}
        onChange={(event) => setName(event.currentTarget.value)}
      />
      <div className={classes.rows}>
        {titles.map((title) => (
          <Text key={String(title)} size="xs" fw={550} c="dimmed">
            {title}
          </Text>
        ))}
        <span />
        {rows.map((row, i) => (
          <MemberRow
            key={row.key}
            {...{ analysis, row, relations }}
            number={i + 1}
            taken={rows.map(({ sample }) => sample?.value)}
            onChange={(changes) => setRows(rows.with(i, { ...row, ...changes }))}
            onRemove={i > 0 ? () => setRows(rows.toSpliced(i, 1)) : undefined}
          />
        ))}
      </div>
      <Group gap="xs">
        <Button
          variant="default"
          size="xs"
          leftSection={<IconPlus size={14} aria-hidden />}
          disabled={rows.length >= limits.max_samples}
          onClick={() => setRows([...rows, newRow(tumour ? "time_point" : "sibling")])}
        >
          {t("multisample.add")}
        </Button>
        {!tumour && (
          <FileButton key={ped.submittedAt} name="ped" onChange={(file) => file && ped.mutate(file)}>
            {(opener) => (
              <Button
                {...opener}
                variant="default"
                size="xs"
                leftSection={<IconFileImport size={14} aria-hidden />}
                loading={ped.isPending}
              >
                {t("multisample.ped")}
              </Button>
            )}
          </FileButton>
        )}
        <Text size="xs" c="dimmed">
          {t("multisample.range", { min: limits.min_samples, max: limits.max_samples })}
        </Text>
      </Group>
      {Boolean(ped.data?.missing.length) && (
        <Notice tone="warning">{t("multisample.pedMissing", { names: ped.data?.missing.join(", ") })}</Notice>
      )}
      {error && <Notice tone="danger">{saveErrorText(error)}</Notice>}
      <Group justify="flex-end" gap="xs">
        <Button variant="default" onClick={onClose}>
          {t("multisample.cancel")}
        </Button>
        <Button loading={create.isPending} onClick={() => create.mutate()}>
          {t("multisample.start")}
        </Button>
      </Group>
    </Stack>
  );
}
