import i18next from "i18next";
import { initReactI18next } from "react-i18next";
import en from "@/locales/en";
import { ApiError, type Problem } from "./api/problem";
import { decimalMark } from "./format";

declare module "i18next" {
  interface CustomTypeOptions {
    resources: { translation: typeof en };
  }
}

export const LANGUAGES = ["en", "tr", "de", "vi", "it", "es"] as const;

i18next.on("languageChanged", (language) => {
  if (globalThis.document) document.documentElement.lang = language;
});

void i18next.use(initReactI18next).init({
  lng: "en",
  fallbackLng: "en",
  supportedLngs: LANGUAGES,
  resources: { en: { translation: en } },
  interpolation: { escapeValue: false }, // React escapes
});

export const i18n = i18next;

/** A number as the user would type it: with the language's decimal mark, and no groups. */
export const asTyped = (value: number | string) =>
  String(value).replace(/^(-?\d+)\.(?=\d)/, `$1${decimalMark(i18next.language)}`);

/** Words a problem by its code. A code that is newer than the panel keeps the server's English. */
export function problemText({ code, detail, params }: Problem): string {
  const key = `problem.${code}`;
  const replace = { ...params };
  for (const bound of ["min", "max", "limit"]) if (replace[bound]) replace[bound] = asTyped(replace[bound]);
  return i18next.exists(key) ? i18next.t(key, { defaultValue: "", replace }) : detail;
}

export function errorText(error: unknown): string {
  if (error instanceof DOMException && /^Not(Readable|Found)Error$/.test(error.name))
    return i18next.t("upload.unreadable");
  return error instanceof ApiError ? problemText(error.problem) : i18next.t("problem.unexpected");
}
