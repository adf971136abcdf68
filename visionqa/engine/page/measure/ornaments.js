// What is painted without an element of its own: positioned pseudo-elements, glyph icons, background icons and markers.
import { hex } from "../core/colour.js";
import { drawnParent } from "../core/dom.js";
import { contentRect, edgesOf } from "./geometry.js";
import { latest } from "./latest.js";
import { placedWords } from "./words.js";

/** @import { Edges, Sides } from "./geometry.js" */
/** @typedef {CSSStyleDeclaration} Style */

/** @param {string} value */
const length = (value) => parseFloat(value) || 0;
/** @param {Style} style */
const lineHeight = (style) => length(style.lineHeight) || length(style.fontSize) * 1.15;
/** @type {(left: number, top: number, width: number, height: number) => Sides} */
const rectAt = (left, top, width, height) => ({ left, top, right: left + width, bottom: top + height });

/** A length, a percentage of `whole`, or their sum. @param {string} value @param {number} whole */
function resolve(value, whole) {
  const terms = [...value.replace(/ /g, "").matchAll(/([+-]?[\d.]+)(px|%)/g)];
  return terms.reduce((sum, [, number, unit]) => sum + +number * (unit === "%" ? whole / 100 : 1), 0);
}

/** @param {Element} element @returns {Sides} */
function paddingRect(element) {
  const { left, top, right, bottom } = element.getBoundingClientRect();
  const style = getComputedStyle(element);
  return {
    left: left + length(style.borderLeftWidth),
    top: top + length(style.borderTopWidth),
    right: right - length(style.borderRightWidth),
    bottom: bottom - length(style.borderBottomWidth),
  };
}

/**
 * Where the ink of a short text lies in a box that holds nothing else.
 * @param {string} text @param {Sides} inner @param {Style} style @param {Style} layout the box's
 */
function inkRect(text, inner, style, layout) {
  const flexes = /flex|grid/.test(layout.display);
  const centred = flexes ? layout.alignItems === "center" : /^(inline|table-cell)$/.test(layout.display);
  const flexAlign = /center/.test(layout.justifyContent + layout.justifyItems) ? "center" : "start";
  const line =
    centred || layout.alignContent === "center" ? inner : { ...inner, bottom: inner.top + lineHeight(layout) };
  const [, x, y, width, height] = placedWords(text, line, style, { align: flexes ? flexAlign : layout.textAlign })[0];
  return rectAt(x - latest.origin.x, y - latest.origin.y, width, height);
}

/** The browser gives a positioned pseudo-element's offsets and size as it used them. @param {Element} element @param {Style} pseudo */
function positionedRect(element, pseudo) {
  /** @param {Style} style */
  const holds = (style) => style.position !== "static" || style.transform !== "none" || style.filter !== "none";
  /** @type {Element | null} */
  let holder = element;
  while (holder && !holds(getComputedStyle(holder))) holder = drawnParent(holder);
  const from = holder ? paddingRect(holder) : { left: -scrollX, top: -scrollY };
  const rim = contentRect(rectAt(0, 0, 0, 0), pseudo);
  const outside = pseudo.boxSizing === "border-box" ? 0 : 1;
  const width = length(pseudo.width) + outside * (rim.left - rim.right);
  const height = length(pseudo.height) + outside * (rim.top - rim.bottom);
  const { a, b, c, d, e, f } = new DOMMatrix(pseudo.transform);
  const [across, down] = `${pseudo.translate} 0`.split(" ");
  const [wide, high] = [Math.abs(a * width) + Math.abs(c * height), Math.abs(b * width) + Math.abs(d * height)];
  const left = from.left + length(pseudo.left) + length(pseudo.marginLeft) + e + resolve(across, width);
  const top = from.top + length(pseudo.top) + length(pseudo.marginTop) + f + resolve(down, height);
  return rectAt(left + (width - wide) / 2, top + (height - high) / 2, wide, high);
}

/** @param {Element} element @param {Style} style @param {Style} pseudo */
function pseudoRect(element, style, pseudo) {
  const text = /^"(.*?)"(?: \/ .*)?$/su.exec(pseudo.content)?.[1].trim();
  if (pseudo.visibility !== "visible" || pseudo.opacity === "0" || pseudo.position === "fixed") return null;
  if (pseudo.position !== "absolute") {
    if (!text || element.firstElementChild || element.textContent?.trim()) return null;
    return inkRect(text, contentRect(element.getBoundingClientRect(), style), pseudo, style);
  }
  const rect = positionedRect(element, pseudo);
  // The box around a tilted ribbon takes in much that it never crosses.
  const isTilted = Math.abs(new DOMMatrix(pseudo.transform).b) > 0.02 || pseudo.rotate !== "none";
  if (isTilted && text) return null;
  const isFilled = pseudo.backgroundImage !== "none" || hex(pseudo.backgroundColor).slice(7) !== "00";
  if (isFilled || pseudo.borderWidth !== "0px" || /^(url|counter|attr)/.test(pseudo.content)) return rect;
  return text ? inkRect(text, contentRect(rect, pseudo), pseudo, pseudo) : null;
}

/** Only a picture that is drawn once, at a size that is known. @param {Element} element @param {Style} style */
function backgroundRect(element, style) {
  const address = /^url\("((?:[^"\\]|\\.)+)"\)$/.exec(style.backgroundImage)?.[1];
  if (!address || style.backgroundRepeat !== "no-repeat" || /cover|contain/.test(style.backgroundSize)) return null;
  const inContent = style.backgroundOrigin === "content-box";
  const area = inContent ? contentRect(element.getBoundingClientRect(), style) : paddingRect(element);
  const room = [area.right - area.left, area.bottom - area.top];
  const { naturalWidth, naturalHeight } = Object.assign(new Image(), { src: address.replace(/\\(.)/g, "$1") });
  const ratio = naturalWidth / naturalHeight || 1;
  const [wide, high] = `${style.backgroundSize} auto`.split(" ", 2).map((value, axis) => resolve(value, room[axis]));
  const width = wide || high * ratio || naturalWidth;
  const height = high || width / ratio;
  /** @type {(value: string, spare: number) => number} */
  const place = (value, spare) =>
    /^(right|bottom)/.test(value) ? spare - resolve(value, spare) : resolve(value, spare);
  const left = area.left + place(style.backgroundPositionX, room[0] - width);
  return rectAt(left, area.top + place(style.backgroundPositionY, room[1] - height), width, height);
}

/** A marker hangs about one em before the item's first line. @param {Element} element @param {Style} style */
function markerRect(element, style) {
  if (style.display !== "list-item" || style.listStylePosition !== "outside") return null;
  if (style.listStyleType === "none" && style.listStyleImage === "none") return null;
  const [rect, em] = [element.getBoundingClientRect(), length(style.fontSize)];
  const middle = contentRect(rect, style).top + lineHeight(style) / 2;
  const left = style.direction === "rtl" ? rect.right + em * 0.5 : rect.left - em * 1.1;
  return rectAt(left, middle - em * 0.3, em * 0.6, em * 0.6);
}

/**
 * By the name of the part; undefined if it has none.
 * @param {Element} element @param {Style} style @param {[name: string, style: Style][]} pseudos
 */
export function ornaments(element, style, pseudos) {
  /** @type {Record<string, Edges> | undefined} */
  let found;
  /** @type {(part: string, rect: Sides | null) => void} */
  const add = (part, rect) => {
    if (rect && rect.right > rect.left && rect.bottom > rect.top) found = { ...found, [part]: edgesOf(rect) };
  };
  add("background", backgroundRect(element, style));
  add("::marker", markerRect(element, style));
  for (const [name, pseudo] of pseudos) add(name, pseudoRect(element, style, pseudo));
  return found;
}
