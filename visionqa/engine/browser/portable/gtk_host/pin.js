// To picture a whole page, WebKit lays it out on a screen as large as the page, which moves what is fixed or sticky.
// This keeps those in place until `unpin`. Animations do it without a change to the document.
// biome-ignore lint/correctness/noUnusedVariables: visitor.py adds the call
function pin({ x, y, width, height }) {
  const pins = [];
  window.unpin = () => {
    for (const one of pins) one.cancel();
  };
  const isOnScreen =
    x >= scrollX && y >= scrollY && x + width <= scrollX + innerWidth && y + height <= scrollY + innerHeight;
  if (isOnScreen) return [scrollX, scrollY];
  const hold = (element, styles, pseudoElement) =>
    pins.push(element.animate([styles, styles], { fill: "both", pseudoElement }));
  const within = (root) =>
    [...root.querySelectorAll("*")].flatMap((one) => (one.shadowRoot ? [one, ...within(one.shadowRoot)] : [one]));
  for (const element of within(document).filter((one) => one.getClientRects().length)) {
    for (const pseudo of [null, "::before", "::after"]) {
      const style = getComputedStyle(element, pseudo);
      if (style.position === "fixed") {
        const { top, left, width, height, marginTop, marginLeft } = style;
        const bounds = { minHeight: 0, maxHeight: "none", minWidth: 0, maxWidth: "none" };
        hold(element, { top, left, width, height, marginTop, marginLeft, ...bounds }, pseudo);
      } else if (style.position === "sticky" && style.bottom !== "auto" && !pseudo) {
        const stuck = element.getBoundingClientRect().top;
        hold(element, { top: "auto", bottom: "auto" });
        const away = `0 ${stuck - element.getBoundingClientRect().top}px`;
        hold(element, { translate: away });
      }
    }
  }
  return null;
}
