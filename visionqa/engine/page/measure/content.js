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

const LEAST_PHOTO_PX = 300; // a smaller picture may be a pattern, which is meant to repeat

/** @param {string} address */
export const isDrawing = (address) => /svg/i.test(address.slice(0, 2000));

/** How the topmost photo of a background is drawn. @param {CSSStyleDeclaration} style @param {DOMRect} rect @param {Row} row */
function describeBackground(style, rect, row) {
  const layers = [...style.backgroundImage.matchAll(/url\("([^"]+)"\)|gradient\(/g)].map((layer) => layer[1]);
  const [at, sizes] = [layers.findIndex(Boolean), style.backgroundSize.split(", ")];
  if (at < 0 || isDrawing(layers[at])) return;
  // It is on the page, so its size is known at once.
  const { naturalWidth, naturalHeight } = Object.assign(new Image(), { src: layers[at] });
  const size = sizes[at % sizes.length];
  if (!naturalWidth || !rect.width || !rect.height || /contain|\(/.test(size)) return;
  const [across, down] = size.split(" ").map((length, axis) => {
    return parseFloat(length) * (length.endsWith("%") ? [rect.width, rect.height][axis] / 100 : 1);
  });
  const ratio = naturalWidth / naturalHeight;
  const width = across || down * ratio || naturalWidth;
  const height = down || width / ratio;
  row.background_stretch = Math.max(width / height / ratio, (height * ratio) / width);
  if (Math.min(naturalWidth, naturalHeight) >= LEAST_PHOTO_PX)
    row.photo_fill = size === "cover" ? 1 : Math.min(width / rect.width, height / rect.height, 1);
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
  if (style.backgroundImage !== "none") describeBackground(style, rect, row);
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
