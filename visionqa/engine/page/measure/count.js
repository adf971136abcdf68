import { query } from "../core/dom.js";
import { sheetOf, without } from "../core/sheets.js";

/** @import { AnyRule } from "../core/sheets.js" */

const MOST_BOXES = 50;
const PASSING =
  /::[\w-]+(\([^)]*\))?|:(before|after|first-letter|first-line|hover|active|focus(-\w+)?|visited)(?![\w-])/g;

/** @param {Iterable<AnyRule>} rules @param {string} outer @returns {string[]} */
const written = (rules, outer) =>
  [...rules].flatMap((rule) => {
    const own =
      rule instanceof CSSStyleRule && rule.selectorText.replaceAll("&", outer.includes(",") ? `:is(${outer})` : outer);
    return [...(own ? [own] : []), ...written(rule.cssRules ?? [], own || outer)];
  });

/** `>>` steps into a shadow root. @param {string} selector */
function find(selector) {
  const [first, ...steps] = selector.split(">>");
  return steps.reduce(
    (hosts, step) => hosts.flatMap(({ shadowRoot }) => (shadowRoot ? query(step, shadowRoot) : [])),
    query(first),
  );
}

/**
 * Counts the elements that each rule of a stylesheet, and each further selector, would reach in any state.
 * @param {{ css: string, selectors: string[] }} options
 */
export const count = ({ css, selectors }) =>
  [...new Set([...written(sheetOf(css).cssRules, ":root"), ...selectors])].map((selector) => {
    try {
      const found = find(without(selector, PASSING));
      const shown = found.filter((element) => element.checkVisibility({ visibilityProperty: true }));
      const boxes = shown.slice(0, MOST_BOXES).map((element) => {
        const { x, y, width, height } = element.getBoundingClientRect();
        return [x + scrollX, y + scrollY, width, height].map(Math.round);
      });
      return { selector, count: found.length, visible: shown.length, boxes };
    } catch {
      return { selector, count: null, visible: 0, boxes: [] };
    }
  });
