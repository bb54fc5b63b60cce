/** The form of a text for searching, in which letter case makes no difference and Turkish İ, I, ı and i are one. */
export const fold = (text: string) => text.normalize().replace(/[İı]/g, "i").toLowerCase();

export const contains = (text: string, search: string) => fold(text).includes(fold(search.trim()));

/** A gene symbol in capitals, whichever keyboard typed it. */
export const upperSymbol = (text: string) => fold(text).toUpperCase();
