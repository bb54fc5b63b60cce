import { i18n, LANGUAGES } from "./i18n";

export type Language = (typeof LANGUAGES)[number];

const STORED = "variantry-language";

/** Each language but English is a download of its own, and has no types. */
const FILES = {
  tr: () => import("@/locales/tr"),
  de: () => import("@/locales/de"),
  vi: () => import("@/locales/vi"),
  it: () => import("@/locales/it"),
  es: () => import("@/locales/es"),
};

/** The first of some language tags, such as de-AT, that the panel speaks. */
export const languageAmong = (tags: readonly (string | null)[]): Language =>
  tags.map((tag) => LANGUAGES.find((known) => known === tag?.toLowerCase().split("-")[0])).find(Boolean) ?? "en";

let wanted: Language = "en";

async function show(language: Language) {
  wanted = language;
  if (language !== "en" && !i18n.hasResourceBundle(language, "translation"))
    for (const texts of Object.values((await FILES[language]()).default))
      i18n.addResourceBundle(language, "translation", texts, true);
  if (wanted === language && i18n.language !== language) await i18n.changeLanguage(language);
}

/** Shows the panel in a language, and remembers it for this browser. */
export function setLanguage(language: Language) {
  try {
    localStorage.setItem(STORED, language);
  } catch {
    // The browser forbids storage.
  }
  return show(language);
}

function stored() {
  try {
    return localStorage.getItem(STORED);
  } catch {
    return null;
  }
}

/** Starts in the browser's last language, or else in its own, and follows a change in another tab. */
export function startLanguage() {
  // A language that does not load leaves the panel in the one that it has.
  const follow = (tag: string | null) => show(languageAmong([tag, ...navigator.languages])).catch(console.error);
  window.addEventListener("storage", ({ key, newValue }) => {
    if (key === STORED && newValue) void follow(newValue);
  });
  return follow(stored());
}
