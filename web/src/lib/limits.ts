import { i18n } from "./i18n";

/** Checks a text's length. An input's own maxLength would cut pasted text without a word. */
export const atMost =
  (limit: number) =>
  (text = "") => {
    const { length } = [...text];
    return length > limit ? i18n.t("common.tooLong", { length, limit }) : null;
  };
