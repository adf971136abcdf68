// The rules of the variation's CSS, and the elements that they reach.
import { query } from "../core/dom.js";
import { PSEUDO_ELEMENTS, without } from "../core/sheets.js";
import { variationSource } from "./queries.js";

/** @import { AnyRule } from "../core/sheets.js" */
/** @typedef {{ selector: string, media: string[], active: boolean }} Scope */
/** @typedef {Scope & { style: CSSStyleDeclaration }} Rule */

export const STATES =
  /:(hover|active|focus-visible|focus-within|focus|visited|target|checked|indeterminate|disabled|invalid|valid|user-invalid|user-valid|placeholder-shown|autofill|popover-open|open|modal|empty)(?![\w-])/g;
const STATE_MARKS =
  /\.(?:(?:is|has)-[\w-]+|(?:[\w-]+-)?(?:open|opened|active|show|shown|visible|hidden|expanded|collapsed|selected|scrolled|stuck|sticky|disabled|loading|error))(?![\w-])|\[(?:aria-[\w-]+|open|hidden|disabled|data-state)[^\]]*\]/g;

/** @param {Iterable<AnyRule>} rules @param {Scope} outer @returns {Generator<Rule>} */
export function* styleRules(rules, outer = { selector: "", media: [], active: true }) {
  for (const rule of rules) {
    const { style, cssRules } = rule;
    let inner = outer;
    if (rule instanceof CSSStyleRule)
      inner = {
        ...outer,
        selector: outer.selector ? rule.selectorText.replaceAll("&", `:is(${outer.selector})`) : rule.selectorText,
      };
    else if (rule instanceof CSSMediaRule)
      inner = {
        ...outer,
        media: [...outer.media, rule.conditionText],
        active: outer.active && matchMedia(rule.conditionText).matches,
      };
    else if (rule instanceof CSSSupportsRule && !CSS.supports(rule.conditionText)) continue;
    else if (rule instanceof CSSKeyframesRule) continue;
    if (style?.length && inner.selector && (inner !== outer || !cssRules)) yield { ...inner, style };
    if (cssRules) yield* styleRules(cssRules, inner);
  }
}

/** @param {string} selector */
export function matching(selector) {
  try {
    return query(selector);
  } catch {
    return []; // taking a part out can leave a selector that no longer parses
  }
}

/**
 * The elements that a rule would style in some state, such as on hover or with a class that a script toggles.
 * @param {string} selector
 */
export function matchingInAnyState(selector) {
  const toggled = new RegExp(
    `\\.(?:${[...variationSource.matchAll(/(?:classList\.\w+|Class)\(\s*['"`]([\w-]+)/g)].map((match) => match[1]).join("|") || "\\0"})(?![\\w-])`,
    "g",
  );
  const stateless = without(without(selector, PSEUDO_ELEMENTS), STATES);
  const unmarked = without(without(stateless, STATE_MARKS), toggled);
  // A selector made of nothing but state names is no evidence that its element exists.
  return matching(/[.#[]|(^|[\s>+~,])[a-z]/.test(unmarked) ? unmarked : stateless);
}
