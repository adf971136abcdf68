// Where each word's ink lies, in page coordinates.
import { brush } from "../core/colour.js";
import { drawnChildren, is, isText } from "../core/dom.js";
import { squash } from "../core/text.js";
import { round } from "./geometry.js";
import { latest } from "./latest.js";

/** @import { Sides } from "./geometry.js" */
/** @typedef {[text: string, x: number, y: number, width: number, height: number, baseline: number]} Word */
/** @typedef {{ width: number, ascent: number, descent: number, above: number, below: number }} Metrics */

const MOST_WORDS_IN_AN_ELEMENT = 2000;
const TEXT_FIELDS = /^(text|search|email|url|tel|number|submit|button|reset)$/;

/** @type {Map<string, Map<string, Metrics>>} */
const metricsByFont = new Map();
const wordRange = document.createRange();
let brushFont = "";

/** A font may have arrived since the last snapshot. */
export function forgetMetrics() {
  metricsByFont.clear();
  brushFont = "";
}

/** @param {CSSStyleDeclaration} style @returns {(word: string) => Metrics} */
function measurer(style) {
  const font = `${style.fontStyle} ${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
  const known = metricsByFont.get(font) ?? new Map();
  metricsByFont.set(font, known);
  const upper = style.textTransform === "uppercase";
  return (word) => {
    const text = upper ? word.toUpperCase() : word;
    if (!known.has(text)) {
      if (brushFont !== font) brush().font = brushFont = font;
      const found = brush().measureText(text);
      known.set(text, {
        width: found.width,
        ascent: found.fontBoundingBoxAscent,
        descent: found.fontBoundingBoxDescent,
        above: found.actualBoundingBoxAscent,
        below: found.actualBoundingBoxDescent,
      });
    }
    return known.get(text);
  };
}

/** @param {string} text @param {DOMRect} rect @param {Metrics} metrics @returns {Word} */
function inkOf(text, rect, metrics) {
  const scale = rect.height / (metrics.ascent + metrics.descent || 1);
  const baseline = rect.top + latest.origin.y + metrics.ascent * scale;
  const [left, top] = [rect.x + latest.origin.x, baseline - metrics.above * scale];
  return [
    text,
    round(left),
    round(top),
    round(rect.width),
    round((metrics.above + metrics.below) * scale),
    round(baseline),
  ];
}

/** @param {string} text @param {DOMRect} rect @returns {Word} */
function sidewaysInkOf(text, { left, top, width, height }) {
  const { x, y } = latest.origin;
  return [text, round(left + x + width * 0.2), round(top + y), round(width * 0.6), round(height), 0];
}

/** @param {Element} element @param {CSSStyleDeclaration} style */
export function flowingWords(element, style) {
  /** @type {Word[]} */
  const words = [];
  const measure = measurer(style);
  const upright = style.writingMode === "horizontal-tb";
  for (const node of drawnChildren(element)) {
    if (!isText(node)) continue;
    for (const match of node.data.matchAll(/\S+/g)) {
      if (words.length >= MOST_WORDS_IN_AN_ELEMENT) return words;
      wordRange.setStart(node, match.index);
      wordRange.setEnd(node, match.index + match[0].length);
      let last = null;
      for (const rect of wordRange.getClientRects()) {
        // An ellipsis repeats the rectangle of the word that it cuts.
        if (rect.width < 1 || (last && rect.top === last.top && rect.left < last.right && rect.right > last.left))
          continue;
        last = rect;
        const text = match[0].slice(0, 40);
        words.push(upright ? inkOf(text, rect, measure(text)) : sidewaysInkOf(text, rect));
      }
    }
  }
  return words;
}

/**
 * Text that has no node to measure is placed by its font's metrics.
 * @param {string} text @param {Sides} inner @param {CSSStyleDeclaration} style
 */
export function placedWords(text, inner, style, { centred = true, align = style.textAlign } = {}) {
  const metrics = measurer(style)(text);
  const { width, ascent, descent } = metrics;
  const fromRight = align === "right" || ((align === "start") === (style.direction === "rtl") && align !== "left");
  const spare = inner.right - inner.left - width;
  const left = inner.left + (align.includes("center") ? Math.max(0, spare / 2) : fromRight ? spare : 0);
  const top = centred ? (inner.top + inner.bottom - ascent - descent) / 2 : inner.top;
  return [inkOf(text.slice(0, 40), new DOMRect(left, top, width, ascent + descent), metrics)];
}

/** What a form field shows, and the style in which it is drawn. @param {Element} element @param {CSSStyleDeclaration} style */
export function fieldText(element, style) {
  if (is(element, "select"))
    return element.multiple ? null : { text: squash(element.selectedOptions[0]?.label ?? ""), style };
  if (!is(element, "textarea") && !(is(element, "input") && TEXT_FIELDS.test(element.type))) return null;
  if (element.value) return { text: squash(element.value), style };
  return { text: squash(element.placeholder), style: getComputedStyle(element, "::placeholder"), placeholder: true };
}
