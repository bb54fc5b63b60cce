/** The visible texts that are cut off or spill out of their box. A variant grid may scroll sideways. */
export const overflowing = (page) => page.evaluate(findOverflowing);

function findOverflowing() {
  const found = new Set();
  const visible = (element) =>
    element.checkVisibility({ visibilityProperty: true, opacityProperty: true }) &&
    !element.closest("svg, [data-igv], .mantine-VisuallyHidden-root");

  function escapes(node) {
    const range = document.createRange();
    range.selectNodeContents(node);
    const text = range.getBoundingClientRect();
    for (let box = node.parentElement; box && text.width > 0; box = box.parentElement) {
      const style = getComputedStyle(box);
      if (["inline", "contents"].includes(style.display)) continue;
      if (/auto|scroll/.test(style.overflowX) || box.role === "grid") return false;
      const { left, right, top, bottom, width } = box.getBoundingClientRect();
      if (width <= 1) return false; // for screen readers only
      if (text.left < left - 1 || text.right > right + 1) return true;
      if (style.overflowY !== "visible" && (text.top < top - 4 || text.bottom > bottom + 4)) return true;
      if (["absolute", "fixed"].includes(style.position)) return false;
    }
    return false;
  }

  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const node = texts.currentNode;
    if (node.data.trim() && visible(node.parentElement) && escapes(node)) found.add(node.data.trim());
  }

  const ruler = document.createElement("canvas").getContext("2d");
  for (const field of document.querySelectorAll("select, input[placeholder]")) {
    const text = field.selectedOptions?.[0]?.text ?? (field.value ? "" : field.placeholder);
    if (!text || !visible(field)) continue;
    const style = getComputedStyle(field);
    ruler.font = `${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
    const room = field.clientWidth - Number.parseFloat(style.paddingLeft) - Number.parseFloat(style.paddingRight);
    if (ruler.measureText(text).width > room + 2) found.add(text);
  }

  for (const area of document.querySelectorAll("html, main, [role=dialog], aside"))
    if (area.scrollWidth > area.clientWidth + 1) found.add(`${area.localName} scrolls sideways`);
  for (const table of document.querySelectorAll("table:not([role=grid])"))
    if (visible(table) && table.offsetWidth > table.parentElement.clientWidth + 1)
      found.add(`the table "${table.ariaLabel}" is too wide`);
  return [...found];
}
