import { CloseButton, NativeSelect, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { useCan } from "@/lib/session";
import { ageText, PERIODS } from "./onset";
import classes from "./Phenotypes.module.css";

interface Props {
  id: string;
  name: string;
  /** The name as it is shown. */
  title: ReactNode;
  controls?: ReactNode;
  onRemove: () => void;
  children?: ReactNode;
}

/** One of a case's phenotypes or diseases. */
export function Entry({ id, name, title, controls, onRemove, children }: Props) {
  const { t } = useTranslation();
  const editable = useCan("edit");
  return (
    <li className={classes.entry} aria-label={name}>
      <div className={classes.line}>
        <div className={classes.name}>
          {title}
          <Text size="xs" c="dimmed">
            {id}
          </Text>
        </div>
        {controls}
        {editable && <CloseButton size="sm" aria-label={t("phenotype.remove", { name })} onClick={onRemove} />}
      </div>
      {children}
    </li>
  );
}

interface OnsetProps {
  of: string;
  value: string;
  valueName?: string;
  onChange: (onset: string) => void;
}

/** Offers the periods of life, and keeps an age or a finer period that a phenopacket brought. */
export function Onset({ of, value, valueName, onChange }: OnsetProps) {
  const { t, i18n } = useTranslation();
  const data = [
    { value: "", label: t("onset.unknown") },
    ...Object.entries(PERIODS).map(([id, period]) => ({ value: id, label: t(`onset.period.${period}`) })),
  ];
  const other = value && !(value in PERIODS) ? [{ value, label: valueName ?? ageText(value, i18n.language) }] : [];
  return (
    <NativeSelect
      size="xs"
      w={112}
      flex="none"
      aria-label={t("onset.of", { name: of })}
      disabled={!useCan("edit")}
      data={[...data, ...other]}
      value={value}
      onChange={(event) => onChange(event.currentTarget.value)}
    />
  );
}
