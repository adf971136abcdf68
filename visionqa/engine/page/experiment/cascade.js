// Which of the variation's declarations lose to the page's, and to what.
import { adopt, sheetOf } from "../core/sheets.js";
import { watched } from "../core/watched.js";
import { variationSource } from "./queries.js";
import { matching } from "./rules.js";

/** @import { AnyRule } from "../core/sheets.js" */
/** @import { Rule } from "./rules.js" */
/** @typedef {{ property: string, wanted: string, actual: string, moves_px: number }} Lost */
/** @typedef {Rule & { shown: HTMLElement[], lost: Lost[] }} ShownRule */

const INVISIBLE_PROPERTIES = /^(transition|animation|cursor|outline|will-change|user-select|scroll-|caret|content$|--)/;

/** @param {Element} element @param {string} property */
const computed = (element, property) => String(element.computedStyleMap().get(property));

/** The edges of what a rule styles, and of what is next to that. @param {ShownRule} rule */
function edges({ shown }) {
  const near = shown.flatMap((one) => [one, one.parentElement, one.nextElementSibling, ...one.children]).slice(0, 200);
  return near.flatMap((element) => {
    const rect = element?.getBoundingClientRect();
    return rect ? [rect.left, rect.top, rect.right, rect.bottom] : [];
  });
}

/**
 * Compares each declaration's result with what it would be if the variation's sheet outranked the page's.
 * @param {ShownRule[]} rules
 */
export function lostDeclarations(rules) {
  const probes = rules.flatMap((rule) =>
    [...rule.style]
      .filter((property) => !INVISIBLE_PROPERTIES.test(property) && rule.shown.length)
      .map((property) => ({ rule, property, actual: rule.shown.map((element) => computed(element, property)) })),
  );
  if (!probes.length) return;
  /** @param {string} priority */
  const boosted = (priority) =>
    rules.map((rule) => {
      const { style } = /** @type {CSSStyleRule} */ (sheetOf(`x{${rule.style.cssText}}`).cssRules[0]);
      for (const property of [...style])
        if (style.getPropertyPriority(property) !== priority) style.removeProperty(property);
      const declarations = style.cssText.replace(/( !important)?;(?= [\w-]+: |$)/g, " !important;");
      return `${rule.selector}{${declarations}}`;
    });
  const before = new Map(rules.map((rule) => [rule, edges(rule)]));
  // Among important declarations an earlier layer wins, so the variation's own order of rank is kept.
  const undo = adopt(
    sheetOf(`@layer visionqa-first{${boosted("important").join("")}}@layer visionqa-second{${boosted("").join("")}}`),
  );
  for (const { rule, property, actual } of probes) {
    const wanted = rule.shown.map((element) => computed(element, property));
    /** @param {HTMLElement} element */
    const isOwn = (element) =>
      (watched.made.has(element) || watched.edited.has(element)) &&
      element.style.getPropertyValue(property) &&
      variationSource.includes("style");
    const unseen =
      /^border.*color$/.test(property) &&
      getComputedStyle(rule.shown[0]).getPropertyValue(property.replace("color", "width")) === "0px";
    if (unseen || rule.shown.some(isOwn) || wanted.some((value, i) => value === actual[i])) continue;
    const moves = edges(rule).map((edge, i) => Math.abs(edge - (before.get(rule)?.[i] ?? 0)));
    rule.lost.push({ property, wanted: wanted[0], actual: actual[0], moves_px: Math.max(...moves) });
  }
  undo();
}

/** @param {HTMLElement} element @param {string} property */
export function winningSelector(element, property) {
  /** @type {CSSStyleRule[]} */
  const rivals = [];
  /** @param {Iterable<AnyRule>} rules */
  const search = (rules) => {
    for (const rule of rules) {
      if (rule instanceof CSSMediaRule && !matchMedia(rule.conditionText).matches) continue;
      if (
        rule instanceof CSSStyleRule &&
        [...rule.style].includes(property) &&
        matching(rule.selectorText).includes(element)
      )
        rivals.push(rule);
      if (rule.cssRules) search(rule.cssRules);
    }
  };
  for (const sheet of document.styleSheets) {
    try {
      search(sheet.cssRules);
    } catch {} // a sheet from another origin cannot be read
  }
  const important = rivals.findLast((rule) => rule.style.getPropertyPriority(property));
  if (important) return `${important.selectorText} (!important)`;
  if (element.style.getPropertyValue(property)) return "the element's style attribute";
  /** @param {CSSStyleRule} rule */
  const weight = (rule) =>
    Math.max(
      ...rule.selectorText
        .split(",")
        .filter((part) => matching(part).includes(element))
        .map((part) => 100 * part.split("#").length + 10 * part.split(/[.[:]/).length + part.trim().split(" ").length),
    );
  return rivals.sort((a, b) => weight(a) - weight(b)).at(-1)?.selectorText ?? "";
}
