// What a visible element shows: its picture, its words and its pseudo-elements.
import { hex } from "../core/colour.js";
import { is } from "../core/dom.js";
import { hash, squash } from "../core/text.js";
import { contentRect, edgesOf, meet, NO_CLIP } from "./geometry.js";
import { missingGlyph } from "./glyphs.js";
import { latest } from "./latest.js";
import { ornaments } from "./ornaments.js";
import { read } from "./styles.js";
import { fieldText, flowingWords, placedWords } from "./words.js";

/** @import { Row } from "./row.js" */

const PSEUDO_STYLES =
  "content color background-color background-image box-shadow position font-size pointer-events opacity width height".split(
    " ",
  );

/** @param {string} address */
export const isDrawing = (address) => /svg/i.test(address.slice(0, 2000));

/** Only a size with both its lengths given can distort a background. @param {CSSStyleDeclaration} style @param {DOMRect} rect */
function backgroundStretch(style, rect) {
  const address = /^url\("([^"]+)"\)$/.exec(style.backgroundImage)?.[1];
  const size = /^([\d.]+)(px|%) ([\d.]+)(px|%)$/.exec(style.backgroundSize);
  if (!address || !size || isDrawing(address)) return 1;
  const photo = Object.assign(new Image(), { src: address }); // it is on the page, so its size is known at once
  /** @type {(value: string, unit: string, whole: number) => number} */
  const length = (value, unit, whole) => (unit === "%" ? (+value * whole) / 100 : +value);
  const change =
    (length(size[1], size[2], rect.width) / length(size[3], size[4], rect.height)) *
    (photo.naturalHeight / photo.naturalWidth);
  return change && Number.isFinite(change) ? Math.max(change, 1 / change) : 1;
}

/** @param {HTMLElement} element @param {CSSStyleDeclaration} style @param {DOMRect} rect @param {Row} row */
export function describePicture(element, style, rect, row) {
  if (is(element, "img")) {
    const source = element.currentSrc;
    row.source =
      source.length > 300 ? `data:${hash(source)}${source.includes("svg") ? ".svg" : ""}` : source || element.src;
    if (element.naturalWidth && element.naturalHeight) row.ratio = element.naturalWidth / element.naturalHeight;
    row.broken = element.complete && !element.naturalWidth && element.hasAttribute("src");
    const inner = contentRect(rect, style);
    row.drawn_ratio = (inner.right - inner.left) / (inner.bottom - inner.top) || 0;
  } else if (element.localName === "svg") row.source = `drawing ${hash(element.innerHTML)}`;
  else if (is(element, "iframe") || is(element, "video")) row.source = element.src;
  if (style.backgroundImage !== "none") row.background_stretch = backgroundStretch(style, rect);
}

/** @param {Element} element */
function pseudoElements(element) {
  /** @type {[name: string, style: CSSStyleDeclaration][]} */
  const both = ["::before", "::after"].map((name) => [name, getComputedStyle(element, name)]);
  return both.filter(([, style]) => style.content !== "none" && style.display !== "none");
}

/** @param {HTMLElement} element @param {CSSStyleDeclaration} style @param {DOMRect} rect @param {Row} row */
export function describeWords(element, style, rect, row) {
  const field = fieldText(element, style);
  let drawn = style;
  if (field?.text) {
    const inner = contentRect(rect, style);
    [row.text, row.carrier, drawn] = [field.text, field.placeholder ? "::placeholder" : "value", field.style];
    row.words = placedWords(field.text, inner, drawn, { centred: row.tag !== "textarea", align: style.textAlign });
    const isButton = element.matches("[type=submit],[type=button],[type=reset]"); // whose label may lie in its padding
    row.clip = meet(row.clip ?? NO_CLIP, edgesOf(isButton ? rect : { ...inner, top: rect.top, bottom: rect.bottom }));
    row.window = meet(row.window ?? NO_CLIP, row.clip);
    row.clipper = latest.indexes.get(element);
    if (field.placeholder) row.pseudo = { "::placeholder": read(drawn, ["color", "opacity", "font-size"]) };
  } else if (row.text && !(is(element, "details") && !element.open)) row.words = flowingWords(element, style);

  if (row.words && element.firstElementChild && element.innerText) row.phrase = squash(element.innerText.slice(0, 400));

  const pseudos = pseudoElements(element);
  row.ornaments = ornaments(element, style, pseudos);
  row.missing_glyph = missingGlyph(row.text ?? "", drawn);
  for (const [name, pseudo] of pseudos) {
    row.missing_glyph ??= missingGlyph(pseudo.content, pseudo);
    (row.pseudo ??= {})[name] = read(pseudo, PSEUDO_STYLES);
    const text = /^"(.*\p{L}.*\p{L}.*|.*\d.*)"$/u.exec(pseudo.content)?.[1];
    if (!text || !element.checkVisibility() || (row.words?.length && parseFloat(style.fontSize) > 0)) continue;
    [row.text, row.carrier, drawn] = [text, name, pseudo];
    row.words = placedWords(text, contentRect(rect, style), pseudo);
  }
  if (!row.words?.length) return;
  row.ink = hex(drawn.webkitTextFillColor);
  row.font_size = parseFloat(drawn.fontSize);
  if (parseFloat(drawn.webkitTextStrokeWidth) > 0) row.blended = true;
  if (drawn !== style) row.opacity = (row.opacity ?? 1) * +drawn.opacity;
}
