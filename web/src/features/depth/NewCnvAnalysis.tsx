import { Button, Checkbox, Group, Stack, Text, TextInput } from "@mantine/core";
import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { useNavigate } from "react-router";
import { api, body, type Schemas } from "@/lib/api/client";
import { errorText, problemText } from "@/lib/i18n";
import { useFormat } from "@/lib/session";
import { contains } from "@/lib/text";
import { List } from "@/ui/List";
import { Loaded } from "@/ui/Loaded";
import { Notice } from "@/ui/Notice";
import { Window } from "@/ui/Window";
import classes from "./depth.module.css";
import { type Candidate, cnvPath, formQuery, groupsQuery } from "./queries";

/** Starts from a run's samples, and offers the kit's others beside them. */
export function NewCnvAnalysis({ run, kit, onClose }: { run: string; kit: string; onClose: () => void }) {
  const { t } = useTranslation();
  const [form, groups] = [useQuery(formQuery(kit)), useQuery(groupsQuery(run))];
  return (
    <Window title={t("depth.new")} size={820} onClose={onClose}>
      <Loaded query={form} inPlace failure={t("depth.checkFailed")}>
        {({ limits, samples }) => (
          <Loaded query={groups} inPlace failure={t("depth.checkFailed")}>
            {([group]) => (
              <Form
                {...{ limits, onClose }}
                own={group?.samples ?? []}
                others={samples.filter((each) => each.run.hash !== run && each.sample_type === group?.analysis_type)}
              />
            )}
          </Loaded>
        )}
      </Loaded>
    </Window>
  );
}

interface Props {
  limits: Schemas["CnvMetadata"];
  own: Candidate[];
  others: Candidate[];
  onClose: () => void;
}

const usable = (samples: Candidate[]) => samples.filter(({ refusal }) => !refusal).map(({ id }) => id);

function Form({ limits, own, others, onClose }: Props) {
  const { t } = useTranslation();
  const [format, navigate, cache] = [useFormat(), useNavigate(), useQueryClient()];
  const [name, setName] = useState(limits.generated_name);
  const [search, setSearch] = useState("");
  const [chosen, setChosen] = useState(() => new Set(usable(own)));
  const create = useMutation({
    meta: { showsErrors: true },
    mutationFn: () => body(api.POST("/api/v1/cnv_analysis/", { body: { name, sma_ids: [...chosen] } })),
    onSuccess({ hash }) {
      void cache.invalidateQueries({ queryKey: ["cnv"] });
      void navigate(cnvPath(hash));
    },
  });
  const shown = [...own, ...others].filter((each) => contains(`${each.sample_name} ${each.run.name}`, search));
  const choose = (ids: number[], on: boolean) => {
    if (create.isError) create.reset();
    setChosen(new Set(on ? [...chosen, ...ids] : [...chosen].filter((id) => !ids.includes(id))));
  };
  const box = (label: string, ids: number[]) => (
    <Checkbox
      size="xs"
      aria-label={label}
      disabled={ids.length === 0}
      checked={ids.length > 0 && ids.every((id) => chosen.has(id))}
      onChange={(event) => choose(ids, event.currentTarget.checked)}
    />
  );
  const range = { min: limits.min_samples, max: limits.max_samples };
  return (
    <Stack>
      <Text c="dimmed">{t("depth.newHint")}</Text>
      <Group grow align="end">
        <TextInput label={t("depth.name")} value={name} onChange={(event) => setName(event.currentTarget.value)} />
        <TextInput
          label={t("depth.search")}
          value={search}
          onChange={(event) => setSearch(event.currentTarget.value)}
        />
      </Group>
      <div className={classes.picker}>
        <List
          compact
          label={t("depth.samples")}
          rows={shown}
          rowKey={({ id }) => id}
          columns={[
            {
              title: t("depth.all"),
              width: "36px",
              heading: box(t("depth.all"), usable(shown)),
              cell: (each) => box(each.sample_name, usable([each])),
            },
            {
              title: t("analysis.sample"),
              cell: ({ sample_name, refusal }) => (
                <>
                  {sample_name}
                  {refusal && (
                    <Text size="xs" c="var(--warning)">
                      {problemText(refusal)}
                    </Text>
                  )}
                </>
              ),
            },
            { title: t("depth.run"), cell: ({ run }) => run.name },
            {
              title: t("depth.reads"),
              right: true,
              cell: ({ read_count }) => (read_count ? format.number(read_count) : "–"),
            },
            {
              title: t("depth.uses"),
              right: true,
              cell: (each) => `${each.cnv_analysis_count} / ${limits.max_analyses_per_sample}`,
            },
          ]}
        />
      </div>
      {create.error && <Notice tone="danger">{errorText(create.error)}</Notice>}
      <Group gap="xs">
        <Text c="dimmed" mr="auto" role="status">
          {t("depth.chosen", { chosen: chosen.size, ...range })}
        </Text>
        <Button variant="default" onClick={onClose}>
          {t("depth.cancel")}
        </Button>
        <Button
          loading={create.isPending}
          disabled={chosen.size < range.min || chosen.size > range.max}
          onClick={() => create.mutate()}
        >
          {t("depth.start")}
        </Button>
      </Group>
    </Stack>
  );
}
