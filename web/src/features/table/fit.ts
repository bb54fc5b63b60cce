import { valueTexts } from "@/features/filter/words";
import { i18n } from "@/lib/i18n";
import type { Heading } from "./GridHeader";

/** The pixels beside a title, for the cell's padding and the arrow, and beside a value, for that padding and a tag's. */
const BESIDE_TITLE = 38;
const BESIDE_VALUE = 34;
const STARS = 50;
/** A value that needs more than this is read in its tooltip. */
const WIDEST = 240;

let ruler: CanvasRenderingContext2D | null | undefined;

function measure(texts: string[], font: string) {
  ruler ??= document.createElement("canvas").getContext("2d");
  const context = ruler;
  if (!context || texts.length === 0) return 0;
  context.font = `${font} ${getComputedStyle(document.body).fontFamily}`;
  return Math.ceil(Math.max(...texts.map((text) => context.measureText(text).width)));
}

function wordsIn(field: string) {
  if (field === "report_type") return []; // a tick box
  return field.endsWith("_freq") ? [i18n.t("variant.absent"), i18n.t("common.unknown")] : valueTexts(field);
}

/** The usual widths suit English. In another language a column widens to hold its title and its values' words. */
export function fitted<Column extends Heading>(column: Column): Column {
  if (i18n.language === "en") return column;
  const title = measure([column.title], "550 12px") + BESIDE_TITLE;
  const values = measure(wordsIn(column.id), "13px") + BESIDE_VALUE + (column.id === "clinvar" ? STARS : 0);
  return { ...column, width: Math.max(column.width, title, Math.min(values, WIDEST)) };
}
