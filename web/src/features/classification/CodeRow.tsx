import { NativeSelect, Text, TextInput } from "@mantine/core";
import { useTranslation } from "react-i18next";
import classes from "./Classification.module.css";
import { reasonFault } from "./changes";
import { StrengthMark } from "./StrengthMark";

interface Change<Code, Strength> {
  code: Code;
  strength: Strength;
  reason?: string;
}

interface Props<Code, Strength> {
  code: Code;
  benign: boolean;
  meaning: string;
  /** The classifier's own answer, in words. */
  answer?: string;
  strengths: Strength[];
  strengthText: (strength: Strength) => string;
  /** The strength that the rules give the code, and the one that it has if nobody changes it. */
  usual: Strength | undefined;
  automatic: Strength | undefined;
  change: Change<Code, Strength> | undefined;
  disabled?: boolean;
  showFaults: boolean;
  onChange: (change: Change<Code, Strength> | undefined) => void;
}

/** One code in a calculator: its strength, and the reason for changing it. */
export function CodeRow<Code extends string, Strength extends string>(props: Props<Code, Strength>) {
  const { code, benign, meaning, answer, strengths, strengthText, usual, automatic, change, onChange } = props;
  const { t } = useTranslation();
  const current = change?.strength ?? automatic;
  return (
    <div className={classes.row} data-changed={change ? true : undefined}>
      <Text fw={650} lh="30px" c={current === "none" ? "dimmed" : benign ? "var(--teal)" : "var(--orange)"}>
        {code}
      </Text>
      <div>
        <Text mt={5}>{meaning}</Text>
        {answer && (
          <Text size="xs" c="dimmed">
            {answer}
          </Text>
        )}
      </div>
      <NativeSelect
        size="xs"
        leftSection={<StrengthMark strength={current ?? ""} benign={benign} />}
        leftSectionWidth={22}
        aria-label={t("calculator.strengthOf", { code })}
        disabled={props.disabled}
        styles={{ input: { fontWeight: current === "none" ? 400 : 650 } }}
        data={strengths.map((value) => ({
          value,
          label: value === usual ? t("calculator.usual", { strength: strengthText(value) }) : strengthText(value),
        }))}
        value={current}
        onChange={(event) => {
          const strength = strengths[event.currentTarget.selectedIndex];
          onChange(!strength || strength === automatic ? undefined : { ...change, code, strength });
        }}
      />
      {change && (
        <TextInput
          className={classes.reason}
          size="xs"
          aria-label={t("calculator.reasonFor", { code })}
          placeholder={t("calculator.reason")}
          data-reason-for={code}
          value={change.reason ?? ""}
          error={props.showFaults && reasonFault(change)}
          onChange={(event) => onChange({ ...change, reason: event.currentTarget.value })}
        />
      )}
    </div>
  );
}
