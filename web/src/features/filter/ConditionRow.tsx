import {
  Checkbox,
  CloseButton,
  Group,
  MultiSelect,
  NativeSelect,
  Select,
  TagsInput,
  Text,
  TextInput,
} from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { useFormat } from "@/lib/session";
import classes from "./Builder.module.css";
import { canBeUnknown, isPercent } from "./conditions";
import { type Condition, type Fault, newCondition, testsOf } from "./draft";
import { GeneSetSelect } from "./GeneSetSelect";
import type { FieldInfo } from "./queries";
import { fieldHint, fieldTitle, valueText } from "./words";

/** Counts the variants with each value of a field that has fixed ones. */
export type Counter = (field: string) => Promise<Record<string, number>>;

interface Props {
  condition: Condition;
  fields: FieldInfo[];
  fault?: Fault;
  counter?: { key: unknown[]; count: Counter };
  onChange: (condition: Condition) => void;
  onRemove: () => void;
}

export function ConditionRow({ condition, fields, fault, counter, onChange, onRemove }: Props) {
  const { t } = useTranslation();
  const field = fields.find(({ name }) => name === condition.field);
  const change = (changes: Partial<Condition>) => onChange({ ...condition, ...changes });
  const tests = (field ? testsOf(field) : []).flatMap((test) => [false, true].map((not) => ({ test, not })));
  const nameOf = ({ test, not }: (typeof tests)[number]) => `${test}${not ? "Not" : ""}` as const;
  const title = field ? fieldTitle(field.name) : t("builder.newCondition");
  return (
    <fieldset className={classes.condition} aria-label={title}>
      <Select
        size="xs"
        searchable
        autoSelectOnBlur
        selectFirstOptionOnChange
        allowDeselect={false}
        autoFocus={!field}
        data-autofocus={!field || undefined}
        aria-label={t("builder.field")}
        placeholder={t("builder.chooseField")}
        title={field && fieldHint(field)}
        comboboxProps={{ width: 320, position: "bottom-start" }}
        data={fields.map(({ name }) => ({ value: name, label: fieldTitle(name) }))}
        value={condition.field || null}
        onChange={(name) => {
          const chosen = fields.find((each) => each.name === name);
          if (name !== condition.field) onChange({ ...newCondition(chosen), key: condition.key });
        }}
      />
      <div>
        {field && (
          <NativeSelect
            size="xs"
            aria-label={t("builder.test")}
            data={tests.map((test) => ({ value: nameOf(test), label: t(`builderTest.${nameOf(test)}`) }))}
            value={nameOf(condition)}
            onChange={(event) => change(tests[event.currentTarget.selectedIndex] ?? {})}
          />
        )}
      </div>
      <div>{field && <Value {...{ condition, field, counter, change }} wrong={Boolean(fault)} />}</div>
      <div>
        {field && canBeUnknown(field) && condition.test !== "known" && (
          <Checkbox
            size="xs"
            mt={7}
            label={t("builder.keepUnknown")}
            checked={!condition.dropUnknown}
            onChange={(event) => change({ dropUnknown: !event.currentTarget.checked })}
          />
        )}
      </div>
      <CloseButton aria-label={t("table.remove", { name: title })} onClick={onRemove} />
      {fault && (
        <Text className={classes.fault} size="xs" c="var(--danger)" role="alert">
          {t(`builderFault.${fault.code}`, { least: fault.least, most: fault.most })}
        </Text>
      )}
    </fieldset>
  );
}

interface ValueProps extends Pick<Props, "condition" | "counter"> {
  field: FieldInfo;
  wrong: boolean;
  change: (changes: Partial<Condition>) => void;
}

function Value({ condition, field, counter, wrong, change }: ValueProps) {
  const { t } = useTranslation();
  const format = useFormat();
  const counts = useQuery({
    queryKey: [...(counter?.key ?? []), field.name],
    queryFn: (): ReturnType<Counter> | Record<string, number> => counter?.count(field.name) ?? {},
    enabled: Boolean(counter && field.choices && !field.name.includes(".")),
  }).data;
  const common = { size: "xs", error: wrong, "aria-label": t("builder.value") };
  const choices = field.kind === "boolean" ? ["true", "false"] : field.choices;
  const typed = (name: "min" | "max" | "text") => (
    <TextInput
      {...common}
      flex={1}
      autoComplete="off"
      aria-label={t(`builder.${name}`)}
      placeholder={t(`builder.${name}`)}
      rightSection={isPercent(field.name) && "%"}
      value={condition[name]}
      onChange={(event) => change({ [name]: event.currentTarget.value })}
    />
  );
  const list = { ...common, value: condition.values, onChange: (values: string[]) => change({ values }) };
  switch (condition.test) {
    case "known":
      return null;
    case "contains":
      return typed("text");
    case "geneset":
      return <GeneSetSelect {...common} value={condition.geneSet} onChange={(geneSet) => change({ geneSet })} />;
    case "range":
      return (
        <Group gap={8} wrap="nowrap">
          {typed("min")}
          {typed("max")}
        </Group>
      );
    default:
      if (!choices) return <TagsInput {...list} placeholder={t("builder.typeValues")} splitChars={[",", "\n", "\t"]} />;
      return (
        <MultiSelect
          {...list}
          searchable
          hidePickedOptions
          data={choices.map((value) => ({ value, label: valueText(field.name, value) }))}
          renderOption={({ option }) => (
            <Group flex={1} justify="space-between" wrap="nowrap">
              {option.label}
              <Text span size="xs" c="dimmed">
                {counts && format.number(counts[option.value] ?? 0)}
              </Text>
            </Group>
          )}
        />
      );
  }
}
