import { NativeSelect } from "@mantine/core";
import { IconLanguage } from "@tabler/icons-react";
import { useEffect } from "react";
import { useTranslation } from "react-i18next";
import { api, body } from "@/lib/api/client";
import { errorText, LANGUAGES } from "@/lib/i18n";
import { type Language, languageAmong, setLanguage } from "@/lib/language";
import { noticeSaveError, noticeWarning } from "@/lib/notices";
import { queryClient } from "@/lib/queryClient";
import { meQuery, useMe } from "@/lib/session";

let chosenSignedOut: Language | undefined;

const change = (language: Language) => void setLanguage(language).catch((error) => noticeWarning(errorText(error)));

/** Chooses the language before sign-in. Whoever then signs in keeps it. */
export function LanguageSwitch() {
  const { t, i18n } = useTranslation();
  return (
    <NativeSelect
      size="xs"
      w={140}
      mx="auto"
      aria-label={t("settings.language")}
      leftSection={<IconLanguage size={14} aria-hidden />}
      data={LANGUAGES.map((value) => ({ value, label: t(`language.${value}`) }))}
      value={i18n.language}
      onChange={(event) => {
        chosenSignedOut = languageAmong([event.currentTarget.value]);
        change(chosenSignedOut);
      }}
    />
  );
}

/** Keeps the panel in the language of the user who is signed in. */
export function usePreferredLanguage() {
  const preferred = useMe().preferred_language;
  useEffect(() => {
    const chosen = chosenSignedOut;
    chosenSignedOut = undefined;
    if (!chosen || chosen === preferred) return change(languageAmong([preferred]));
    body(api.PATCH("/api/v1/users/me/", { body: { preferred_language: chosen } })).then(
      (saved) => queryClient.setQueryData(meQuery.queryKey, saved),
      noticeSaveError,
    );
  }, [preferred]);
}
