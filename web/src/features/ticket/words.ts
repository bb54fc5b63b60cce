import { useTranslation } from "react-i18next";

/** Words minutes exactly, as hours and minutes. */
export function useMinutes() {
  const { language } = useTranslation().i18n;
  const part = (value: number, unit: string) => value.toLocaleString(language, { style: "unit", unit });
  return (minutes: number) => {
    const [hours, rest] = [Math.floor(Math.abs(minutes) / 60), Math.abs(minutes) % 60];
    const parts = [hours > 0 && part(hours, "hour"), (rest > 0 || hours === 0) && part(rest, "minute")];
    return (minutes < 0 ? "−" : "") + parts.filter(Boolean).join(" ");
  };
}
