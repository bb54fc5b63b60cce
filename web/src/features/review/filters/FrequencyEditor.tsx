import { Button, Checkbox, Group, Stack, TextInput } from "@mantine/core";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { asTyped } from "@/lib/i18n";
import { useFormat } from "@/lib/session";
import { type Choices, frequencyIn } from "../choices";

const PRESETS = [0.05, 0.01, 0.001, 0.0001, 0];

export function FrequencyEditor({
  choices,
  onChange,
}: {
  choices: Choices;
  onChange: (change: Partial<Choices>) => void;
}) {
  const { t } = useTranslation();
  const format = useFormat();
  const [text, setText] = useState(asTyped(choices.freq ?? ""));
  function type(typed: string) {
    setText(typed);
    onChange({ freq: frequencyIn(typed) });
  }
  return (
    <Stack gap="xs">
      <TextInput
        label={t("filter.maxFrequency")}
        description={t("filter.frequencyHint")}
        error={text.trim() !== "" && choices.freq === null && t("filter.invalidFrequency")}
        autoComplete="off"
        data-autofocus
        value={text}
        onChange={(event) => type(event.currentTarget.value)}
      />
      <Group gap={6}>
        {PRESETS.map((value) => (
          <Button
            key={value}
            size="compact-xs"
            variant={value === choices.freq ? "filled" : "default"}
            onClick={() => type(asTyped(value))}
          >
            {value === 0 ? t("variant.absent") : format.exactPercent(value)}
          </Button>
        ))}
      </Group>
      <Checkbox
        size="xs"
        mt={4}
        label={t("filter.keepUnknown")}
        description={t("filter.keepUnknownHint")}
        checked={!choices.known}
        onChange={(event) => onChange({ known: !event.currentTarget.checked })}
      />
    </Stack>
  );
}
