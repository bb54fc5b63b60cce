import { useTranslation } from "react-i18next";

/** The properties of a field for credits. */
export const AMOUNT_FIELD = { decimalScale: 2, max: 1e9, hideControls: true };

/** Words credits, with two decimals so that they line up. */
export function useAmounts() {
  const { language } = useTranslation().i18n;
  return (amount: number, signDisplay: "auto" | "exceptZero" = "auto") =>
    amount.toLocaleString(language, { minimumFractionDigits: 2, signDisplay }).replace("-", "−");
}
