import i18next from "i18next";
import type { Problem } from "@/lib/api/problem";
import { problemText } from "@/lib/i18n";

/** Enough for all that bears on the whole result, which the server lists first. */
const most = 8;

/** The warnings for a dialog, which counts those that it has no room for. */
export function warningTexts(warnings: Problem[]): string[] {
  const texts = warnings.slice(0, most).map(problemText);
  const number = warnings.length - most;
  return number > 0 ? [...texts, i18next.t("problem.more_warnings", { number })] : texts;
}
