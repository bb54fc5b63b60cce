// A browser that is too old cannot even parse the panel, so this check stands apart, in the oldest JavaScript.
if (
  typeof WebAssembly === "undefined" ||
  typeof CompressionStream === "undefined" ||
  typeof Object.groupBy !== "function" ||
  typeof [].toSorted !== "function" ||
  !CSS.supports("selector(:has(a))")
) {
  window.location.replace("unsupported.html");
}
