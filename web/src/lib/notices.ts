import { notifications } from "@mantine/notifications";
import { statusOf } from "./api/problem";
import { errorText, i18n } from "./i18n";

export const NOTICE_MS = 5000;

function show(color: string, message: string, title?: string, id?: string) {
  notifications.show({
    id,
    color,
    title,
    message,
    withBorder: true,
    styles: { description: { color: "var(--text)" } },
    closeButtonProps: { "aria-label": i18n.t("common.close") },
  });
}

/** Only one notice with an id shows at a time. */
export const noticeSuccess = (message: string, id?: string) => show("teal", message, undefined, id);
export const noticeWarning = (message: string, title?: string) => show("yellow", message, title);

export const noticeError = (error: unknown, title: string) => show("red", errorText(error), title);

const saveFailed = (error: unknown) => i18n.t("common.saveError", { status: statusOf(error) || "" });
export const noticeSaveError = (error: unknown) => noticeError(error, saveFailed(error));

/** For a form that shows its own errors. A refusal speaks for itself. */
export const saveErrorText = (error: unknown) =>
  (statusOf(error) ?? 0) >= 500 ? `${saveFailed(error)} – ${errorText(error)}` : errorText(error);
