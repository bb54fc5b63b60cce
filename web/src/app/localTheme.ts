import { type ComboboxItem, type ComboboxParsedItem, mergeThemeOverrides, type OptionsFilter } from "@mantine/core";
import { useMemo } from "react";
import { useTranslation } from "react-i18next";
import { decimalMark } from "@/lib/format";
import { contains } from "@/lib/text";
import { theme } from "./theme";

const filter: OptionsFilter = ({ options, search, limit }) => {
  const found = (items: ComboboxItem[]) => items.filter(({ label }) => contains(label, search));
  return options
    .flatMap((option): ComboboxParsedItem[] =>
      "items" in option ? [{ ...option, items: found(option.items) }] : found([option]),
    )
    .slice(0, limit);
};

/** The theme, with what every input must know of the language. */
export function useLocalTheme() {
  const { language } = useTranslation().i18n;
  return useMemo(
    () =>
      mergeThemeOverrides(theme, {
        components: {
          NumberInput: { defaultProps: { decimalSeparator: decimalMark(language) } },
          Select: { defaultProps: { filter } },
          MultiSelect: { defaultProps: { filter } },
        },
      }),
    [language],
  );
}
