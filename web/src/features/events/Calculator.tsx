import { Button, Checkbox, Group, NumberInput, Stack, Text, Textarea, Title } from "@mantine/core";
import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { type Analysis, below } from "@/features/analysis/queries";
import { useCanJudge } from "@/features/review/judging/useCanJudge";
import { type Details, subject } from "@/features/review/queries";
import { api, body, type Schemas } from "@/lib/api/client";
import { errorText } from "@/lib/i18n";
import { ClassTag } from "@/ui/ClassTag";
import { Notice } from "@/ui/Notice";
import { Window } from "@/ui/Window";
import classes from "./events.module.css";
import { type Change, type EventDetails, scoreQuery } from "./queries";
import { usePoints } from "./values";
import { useCriterionWords } from "./words";

type Code = Schemas["DosageCode"];

const SECTIONS = ["1", "2", "3", "4", "5"] as const;

interface Props {
  analysis: Analysis;
  known: EventDetails;
  details: Details;
  onClose: () => void;
}

/** Every code of the standard for one loss or gain. Only the server adds them up. */
export function Calculator({ analysis, known: { event, codes, history, for_case }, details, onClose }: Props) {
  const { t } = useTranslation();
  const cache = useQueryClient();
  const canEdit = useCanJudge(analysis);
  const [words, pointsText] = [useCriterionWords(event), usePoints()];
  const [changes, setChanges] = useState<Change[]>((for_case && history[0]?.changes) || []);
  const [reason, setReason] = useState("");
  const [seen] = useState({ evidence: history[0]?.id ?? 0, verdict: details.verdicts[0]?.id ?? 0 });
  const bare = changes.map(({ code, points }) => ({ code, points }));
  const score = useQuery(scoreQuery(analysis, event.variant_hash, bare));
  const automatic = (code: string) => event.evidence?.find((criterion) => criterion.code === code);
  const pointsOf = (code: string) => (changes.find((change) => change.code === code) ?? automatic(code))?.points;

  /** Giving a code points takes away the others of its group that have some. */
  function set(chosen: Code, points: number | undefined) {
    const rivals = codes.filter(
      ({ code, group }) => points && group && group === chosen.group && code !== chosen.code && pointsOf(code),
    );
    const wanted: Change[] = [{ code: chosen.code, points }, ...rivals.map(({ code }) => ({ code }))];
    setChanges([
      ...changes.filter(({ code }) => !wanted.some((change) => change.code === code)),
      ...wanted.filter((change) => change.points !== automatic(change.code)?.points),
    ]);
  }

  const save = useMutation({
    meta: { showsErrors: true },
    async mutationFn(asVerdict: boolean) {
      const one = { params: below(analysis), about: subject(analysis, event.variant_hash) };
      const explained = changes.map((change) => ({ ...change, reason: change.reason ?? reason }));
      const saved = await body(
        api.POST("/api/v1/analyses/{hash}/cnv_evidence/", {
          params: one.params,
          body: { ...one.about, changes: explained, replaces: seen.evidence },
        }),
      );
      const verdict = { pathogenicity: saved.pathogenicity, evidence: saved.notation, replaces: seen.verdict };
      if (asVerdict)
        await api.POST("/api/v1/analyses/{hash}/pathogenicity/", {
          params: one.params,
          body: { ...one.about, ...verdict },
        });
    },
    onSuccess: onClose,
    onSettled: () => cache.invalidateQueries({ predicate: ({ queryKey }) => queryKey[2] === "judged" }),
  });
  const unexplained = changes.some((change) => !change.reason);
  const blocked = (unexplained && !reason.trim()) || !score.data || score.isFetching || score.isError;
  const error = save.error ?? score.error;

  function row(code: Code) {
    const [points, found] = [pointsOf(code.code), automatic(code.code)];
    const met = points !== undefined;
    const range = `${pointsText(code.min_points)} … ${pointsText(code.max_points)}`;
    return (
      <div key={code.code} className={classes.code} data-met={met || undefined}>
        <Checkbox
          size="xs"
          label={<b>{code.code}</b>}
          checked={met}
          onChange={() => set(code, met ? undefined : (found?.points ?? code.default_points))}
        />
        <div>
          <Text size="xs">{words.code(code.code)}</Text>
          {found && (
            <Text size="xs" c="dimmed">
              {t("dosage.automatic", { reason: words.reason(found) })}
            </Text>
          )}
        </div>
        {met && code.min_points < code.max_points ? (
          <Points code={code} points={points} range={range} onChange={(next) => set(code, next)} />
        ) : (
          <Text size="xs" ta="right" pr={10} c={met ? undefined : "dimmed"}>
            {pointsText(points ?? code.default_points)}
          </Text>
        )}
      </div>
    );
  }

  return (
    <Window title={t("dosage.calculator", { name: event.variant_id })} size={780} onClose={onClose}>
      <Stack gap="sm">
        <Group gap="sm" role="status">
          <ClassTag value={score.data?.pathogenicity ?? event.acmg} long />
          <Text fw={600}>{score.data && t("dosage.sum", { points: pointsText(score.data.points) })}</Text>
          <Text size="xs" c="dimmed" ml="auto">
            {t("dosage.bands")}
          </Text>
        </Group>
        <div className={classes.codes}>
          {SECTIONS.map((section) => (
            <section key={section} aria-label={t(`dosage.section.${section}`)}>
              <Title order={3} mt="sm" mb={4} px={8}>
                {t(`dosage.section.${section}`)}
              </Title>
              {codes.filter(({ code }) => code.startsWith(section)).map(row)}
            </section>
          ))}
        </div>
        {canEdit && unexplained && (
          <Textarea
            label={t("dosage.reason")}
            rows={2}
            required
            value={reason}
            onChange={(typed) => setReason(typed.currentTarget.value)}
          />
        )}
        {error && <Notice tone="danger">{errorText(error)}</Notice>}
        <Group gap="xs">
          <Button variant="subtle" mr="auto" disabled={changes.length === 0} onClick={() => setChanges([])}>
            {t("dosage.reset")}
          </Button>
          {canEdit &&
            [false, true].map((asVerdict) => (
              <Button
                key={String(asVerdict)}
                variant={asVerdict ? "filled" : "default"}
                disabled={blocked}
                loading={save.isPending && save.variables === asVerdict}
                onClick={() => save.mutate(asVerdict)}
              >
                {t(asVerdict ? "dosage.saveAsVerdict" : "dosage.save")}
              </Button>
            ))}
        </Group>
      </Stack>
    </Window>
  );
}

function Points(props: { code: Code; points: number; range: string; onChange: (points: number) => void }) {
  const { t } = useTranslation();
  const { code, points, range, onChange } = props;
  const [typed, setTyped] = useState<string | number>();
  function type(value: string | number) {
    setTyped(value);
    const hundredths = Math.round(Number(value) * 100);
    if (value !== "" && hundredths >= code.min_points && hundredths <= code.max_points) onChange(hundredths);
  }
  return (
    <NumberInput
      size="xs"
      aria-label={t("dosage.pointsOf", { code: code.code })}
      title={range}
      min={code.min_points / 100}
      max={code.max_points / 100}
      step={0.05}
      decimalScale={2}
      value={typed ?? points / 100}
      onChange={type}
      onBlur={() => setTyped(undefined)}
    />
  );
}
