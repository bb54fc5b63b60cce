import { notifications } from "@mantine/notifications";
import { statusOf } from "./api/problem";
import { errorText, i18n } from "./i18n";

export const NOTICE_MS = 5000;

function show(color: string, message: string, title?: string) {
  notifications.show({
    color,
    title,
    message,
    withBorder: true,
    styles: { description: { color: "var(--text)" } },
    closeButtonProps: { "aria-label": i18n.t("common.close") },
  });
}

export const noticeSuccess = (message: string) => show("teal", message);
export const noticeWarning = (message: string, title?: string) => show("yellow", message, title);

export function noticeSaveError(error: unknown) {
  show("red", errorText(error), i18n.t("common.saveError", { status: statusOf(error) || "" }));
}
