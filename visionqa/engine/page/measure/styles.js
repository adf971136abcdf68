// The computed styles that a snapshot keeps.
import { hex } from "../core/colour.js";
import { hash } from "../core/text.js";
import { forced } from "./steady.js";

/** @typedef {Record<string, string>} Styles */

const COLOURS = new Set(["color", "background-color", "-webkit-text-fill-color", "fill", "stroke"]);
const STYLES = `display position float z-index order overflow-x overflow-y opacity pointer-events cursor
  color -webkit-text-fill-color background-color background-image box-shadow filter transform
  font-family font-size font-weight font-style line-height letter-spacing word-spacing text-align
  text-transform text-decoration-line text-shadow white-space padding border-width
  border-radius animation-name clip-path mask-image mix-blend-mode translate scale rotate`.split(/\s+/);
const FLEX_STYLES = ["flex-direction", "flex-wrap", "justify-content", "align-items", "gap"];

/** @param {CSSStyleDeclaration} style @param {string[]} properties @param {Styles} into */
export function read(style, properties, into = {}) {
  for (const property of properties) {
    const value = style.getPropertyValue(property);
    if (COLOURS.has(property) && value.endsWith(")") && !value.startsWith("url")) into[property] = hex(value);
    else into[property] = value.length > 300 ? `${value.slice(0, 60)}…${hash(value)}` : value;
  }
  return into;
}

/**
 * Properties that only matter in some situations are only read there, which halves the time.
 * @param {HTMLElement} element @param {CSSStyleDeclaration} style
 * @param {StylePropertyMapReadOnly} specified keeps `auto` and percentages, where `style` has what the layout made of them
 */
export function readStyles(element, style, specified) {
  const styles = read(style, STYLES);
  styles.margin = String(specified.get("margin"));
  if (styles["border-width"] !== "0px") {
    const colours = ["top", "right", "bottom", "left"].map((side) =>
      hex(style.getPropertyValue(`border-${side}-color`)),
    );
    read(style, ["border-style"], styles)["border-color"] = [...new Set(colours)].join(" ");
  }
  if (/flex|grid/.test(styles.display)) read(style, FLEX_STYLES, styles);
  if (styles.display.includes("grid")) styles["grid-template-columns"] = String(specified.get("grid-template-columns"));
  if (styles["overflow-x"] !== "visible") read(style, ["text-overflow", "-webkit-line-clamp"], styles);
  if (styles["background-image"] !== "none")
    read(style, ["background-size", "background-position", "background-clip"], styles);
  if (styles.position !== "static") styles.inset = String(specified.get("inset"));
  if (style.outlineStyle !== "none") read(style, ["outline"], styles);
  if (element.localName === "img" || element.localName === "video") read(style, ["object-fit"], styles);
  if (element.localName === "svg") read(style, ["fill", "stroke"], styles);
  styles.position = forced.get(element)?.position ?? styles.position;
  return styles;
}
