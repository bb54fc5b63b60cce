import { NumberInput } from "@mantine/core";
import { useTranslation } from "react-i18next";
import type { Draft, Errors, NumberName } from "./calling";

interface Props {
  names: readonly NumberName[];
  draft: Draft;
  errors: Errors;
  onChange: (change: Draft) => void;
}

export function NumberFields({ names, draft, errors, onChange }: Props) {
  const { t } = useTranslation();
  return names.map((name) => (
    <NumberInput
      key={name}
      label={t(`parameter.${name}`)}
      description={t(`parameterHint.${name}`)}
      hideControls
      trimLeadingZeroesOnBlur={false} // it would also turn 1,000 into 1, which is refused as it stands
      value={draft[name] ?? ""}
      error={errors[name]}
      onChange={(value) => onChange({ [name]: value })}
    />
  ));
}
