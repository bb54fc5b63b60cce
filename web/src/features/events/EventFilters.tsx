import { Anchor, Button, Group, NumberInput } from "@mantine/core";
import { useQuery, useQueryClient } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import type { Analysis } from "@/features/analysis/queries";
import { allOf } from "@/features/filter/conditions";
import { geneSetFilter } from "@/features/filter/draft";
import type { FieldInfo, Filter } from "@/features/filter/queries";
import { fieldTitle, useGeneSetTitle, valueText } from "@/features/filter/words";
import { ownFilters } from "@/features/review/choices";
import { Chip, ToggleChip } from "@/features/review/filters/Chip";
import { ConditionChips } from "@/features/review/filters/ConditionChips";
import { FrequencyEditor } from "@/features/review/filters/FrequencyEditor";
import { GeneEditor } from "@/features/review/filters/GeneEditor";
import { Terms } from "@/features/review/filters/TermList";
import { judgedKey } from "@/features/review/queries";
import type { Schemas } from "@/lib/api/client";
import { useFormat } from "@/lib/session";
import type { EventChoices } from "./choices";
import { OccurrenceChip } from "./OccurrenceChip";
import { eventCountsQuery, type Form } from "./queries";

/** The fields with a chip of their own. */
const LISTED: Record<Form, string[]> = {
  cnv: ["cnv_type", "acmg", "effect", "filter_status"],
  sv: ["sv_type", "acmg", "effect", "filter_status"],
  dna_fusion: ["known_pair", "fusion_frame", "filter_status"],
  fusion: ["known_pair", "fusion_frame", "caller_confidence"],
  repeat: ["repeat_status", "filter_status"],
  targeted: ["targeted_type", "filter_status"],
};

interface Props {
  analysis: Analysis;
  form: Form;
  fields: FieldInfo[];
  chosen: EventChoices;
  run?: Schemas["ReviewRunDefaults"];
  children: ReactNode;
}

export function EventFilters({ analysis, form, fields, chosen, run, children }: Props) {
  const { t } = useTranslation();
  const format = useFormat();
  const cache = useQueryClient();
  const geneSetTitle = useGeneSetTitle();
  const { choices, choice, onChange } = chosen;
  const { where } = choices;
  const sized = form === "cnv" || form === "sv";
  const ofList = (name: string) => where.find((filter) => filter.field === name && filter.in && filter.drop_unknown);
  const length = sized ? where.find(({ field, known }) => field === "length" && known === undefined) : undefined;
  const others = where.filter((filter) => filter !== length && !LISTED[form].some((name) => ofList(name) === filter));
  const without = (old?: Filter) => where.filter((filter) => filter !== old);
  const replace = (old?: Filter, next?: Filter) => onChange({ where: [...without(old), ...(next ? [next] : [])] });
  const counts = (field: string, among: Filter[]) =>
    eventCountsQuery(analysis, form, field, { ...choice, filter: allOf(ownFilters({ ...choices, where: among })) });
  const genes = [...(choices.geneset ? [geneSetTitle(geneSetFilter(choices.geneset))] : []), ...choices.gene];
  const percent = choices.freq === null ? undefined : format.exactPercent(choices.freq);
  const bounds = [length?.min && `≥ ${format.bases(length.min)}`, length?.max && `≤ ${format.bases(length.max)}`];
  return (
    <Group gap={8}>
      <Chip label={t("field.gene_symbol")} values={genes} onClear={() => onChange({ gene: [], geneset: "" })}>
        <GeneEditor choices={choices} onChange={onChange} />
      </Chip>
      {LISTED[form].map((name) => {
        const filter = ofList(name);
        const label = (term: string) => valueText(name, term);
        return (
          <Chip
            key={name}
            label={fieldTitle(name)}
            values={filter?.in?.map(label) ?? []}
            onClear={() => replace(filter)}
          >
            <CountedTerms
              options={counts(name, without(filter))}
              terms={fields.find((field) => field.name === name)?.choices ?? []}
              label={label}
              chosen={filter?.in ?? []}
              onChange={(terms) =>
                replace(filter, terms[0] ? { field: name, in: terms, drop_unknown: true } : undefined)
              }
            />
          </Chip>
        );
      })}
      {sized && (
        <>
          <Chip
            label={fieldTitle("length")}
            values={bounds.flatMap((text) => text || [])}
            onClear={() => replace(length)}
          >
            <LengthEditor filter={length} onApply={(next) => replace(length, next)} />
          </Chip>
          <Chip
            label={t("field.public_freq")}
            values={percent ? [t(choices.known ? "filter.atMost" : "filter.atMostOrUnknown", { percent })] : []}
            onClear={() => onChange({ freq: null, known: false })}
          >
            <FrequencyEditor choices={choices} onChange={onChange} />
          </Chip>
          <OccurrenceChip chosen={chosen} run={run} filters={form === "cnv"} />
        </>
      )}
      <ToggleChip label={t("filter.marked")} on={choices.marked} onChange={(marked) => onChange({ marked })} />
      {children}
      <ConditionChips
        fields={fields}
        filters={where}
        shown={others}
        counter={{
          key: [...judgedKey(analysis), "event choices", form, choice],
          count: (field) => cache.fetchQuery(counts(field, [])),
        }}
        onApply={(filters) => onChange({ where: filters })}
      />
      {chosen.filtered && (
        <Anchor component="button" type="button" ml={4} onClick={chosen.onClear}>
          {t("filter.clear")}
        </Anchor>
      )}
    </Group>
  );
}

interface TermsProps {
  options: ReturnType<typeof eventCountsQuery>;
  terms: string[];
  label: (term: string) => string;
  chosen: string[];
  onChange: (chosen: string[]) => void;
}

function CountedTerms({ options, ...list }: TermsProps) {
  return <Terms {...list} query={useQuery(options)} />;
}

function LengthEditor({ filter, onApply }: { filter?: Filter; onApply: (filter?: Filter) => void }) {
  const { t } = useTranslation();
  const [bounds, setBounds] = useState({ min: filter?.min, max: filter?.max });
  const crossed = (bounds.min ?? 0) > (bounds.max ?? Number.POSITIVE_INFINITY);
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        if (!crossed) onApply(bounds.min || bounds.max ? { field: "length", ...bounds } : undefined);
      }}
    >
      <Group grow gap="xs" align="start">
        {(["min", "max"] as const).map((name) => (
          <NumberInput
            key={name}
            label={t(`events.length.${name}`)}
            error={name === "max" && crossed && t("events.length.crossed")}
            hideControls
            allowDecimal={false}
            allowNegative={false}
            data-autofocus={name === "min" || undefined}
            value={bounds[name] ?? ""}
            onChange={(value) => setBounds({ ...bounds, [name]: Number(value) || undefined })}
          />
        ))}
      </Group>
      <Group justify="flex-end" mt="xs">
        <Button size="xs" type="submit">
          {t("filter.apply")}
        </Button>
      </Group>
    </form>
  );
}
