// Applies the variation, and afterwards reports what its code did.
import { isVisible, isWithin } from "../core/dom.js";
import { adopt, PSEUDO_ELEMENTS, sheetOf, without } from "../core/sheets.js";
import { watched } from "../core/watched.js";
import { indexesOf, nearestIndex } from "../measure/latest.js";
import { ownListeners, runaway } from "./authorship.js";
import { lostDeclarations, winningSelector } from "./cascade.js";
import { measureClaims } from "./claims.js";
import { hiddenConsent } from "./consent.js";
import { flicker } from "./flicker.js";
import { present, queries, variationSource, watchQueries } from "./queries.js";
import { matching, matchingInAnyState, STATES, styleRules } from "./rules.js";
import { run } from "./running.js";
import { undoneWrites } from "./undone.js";
import { holdOwnTimers, vanishedAtMs } from "./winding.js";

/** @import { Lost } from "./cascade.js" */
/** @import { Claim } from "./claims.js" */
/** @typedef {{ css: string, imports: string, js: string, holdFromMs: number | null }} Variation */

const variationSheet = new CSSStyleSheet();
const everMatched = new Set();

/** @param {Variation} variation */
export function applyCss({ css, imports, js, holdFromMs }) {
  holdOwnTimers(holdFromMs ?? Infinity);
  if (imports) document.head.append(Object.assign(document.createElement("style"), { textContent: imports }));
  variationSheet.replaceSync(css); // which leaves @import out
  adopt(variationSheet);
  if (js) watchQueries(js);
  noteMatches();
}

/** Puts other rules in the place of the variation's. What its script did stays. @param {string} css */
export function replaceCss(css) {
  variationSheet.replaceSync(css);
}

/**
 * The document is served with an empty script at the top of its head, at which the parser lets observers run.
 * @param {Variation} variation @param {() => unknown} code
 */
export function atStart(variation, code) {
  const waiting = new MutationObserver(() => {
    if (!document.head) return;
    waiting.disconnect();
    document.querySelector("script[data-visionqa]")?.remove();
    applyCss(variation);
    run(code);
  });
  waiting.observe(document, { childList: true, subtree: true });
}

/** Called before and after the script, since it may remove or re-render what a rule was written for. */
function noteMatches() {
  for (const { selector } of styleRules(variationSheet.cssRules))
    if (matchingInAnyState(selector).length) everMatched.add(selector);
}

/** @param {{ selector: string, styled: HTMLElement[] }} rule */
function styledOnlyInAState({ selector, styled }) {
  const atRest = new Set(styled);
  return matching(selector).length ? [] : matchingInAnyState(selector).filter((element) => !atRest.has(element));
}

/**
 * The variables that the page does not have. They act only through the variation's other rules.
 * @param {{ style: CSSStyleDeclaration, styled: HTMLElement[] }[]} rules
 */
function newVariables(rules) {
  const declared = rules.flatMap(({ style, styled }) =>
    [...style].filter((name) => name.startsWith("--")).map((name) => ({ name, on: styled[0] ?? document.body })),
  );
  variationSheet.disabled = declared.length > 0;
  const known = declared.filter(({ name, on }) => on && getComputedStyle(on).getPropertyValue(name));
  variationSheet.disabled = false;
  return new Set(declared.map(({ name }) => name).filter((name) => !known.some((one) => one.name === name)));
}

/** Runs after `snapshot`, and names elements by their index in it. @param {Claim[]} claims */
export function execution(claims) {
  noteMatches();
  const rules = [...styleRules(variationSheet.cssRules)].map((rule) => {
    const direct = rule.active ? matching(rule.selector) : [];
    const styled = rule.active ? matching(without(rule.selector, PSEUDO_ELEMENTS)) : [];
    return { ...rule, styled, shown: direct.filter(isVisible).slice(0, 30), lost: /** @type {Lost[]} */ ([]) };
  });
  lostDeclarations(rules.filter((rule) => rule.active));
  const fresh = newVariables(rules);
  const touched = [...rules.flatMap((rule) => rule.styled), ...[...queries.values()].flatMap((found) => [...found])];
  return {
    rules: rules.map((rule) => ({
      selector: rule.selector,
      media: rule.media.join(" and "),
      active: rule.active,
      properties: [...rule.style].filter((name) => !fresh.has(name)),
      matched: everMatched.has(rule.selector),
      nodes: indexesOf(rule.styled),
      lost: rule.lost,
      in_a_state: indexesOf(styledOnlyInAState(rule)),
      awaits_user: rule.selector.search(STATES) >= 0 || /\s/.test(rule.selector),
      winner: rule.lost.length ? winningSelector(rule.shown[0], rule.lost[0].property) : "",
    })),
    queries: [...queries].map(([selector, found]) => ({
      selector,
      found: found.size > 0,
      present: present.has(selector),
      matched: found.size > 0 || matching(selector).length > 0,
      nodes: indexesOf(found),
      late: indexesOf(matching(selector)),
    })),
    runaway: runaway && { node: nearestIndex(runaway.target), calls: runaway.calls },
    interactive:
      ownListeners > 0 ||
      watched.ownHandlers.has(document) ||
      /\bon[a-z]+\s*=|popover|data-(bs-)?toggle/.test(variationSource),
    delegates: watched.ownHandlers.has(document) || watched.ownHandlers.has(window),
    touches_consent: touched.some((element) => [...hiddenConsent].some((dialog) => isWithin(element, dialog))),
    undone: undoneWrites(),
    flicker: flicker && { node: nearestIndex(flicker.element), ms: flicker.ms },
    vanished_at_ms: vanishedAtMs,
    claims: measureClaims(claims),
  };
}

/** Whether the browser understands each. @param {([property: string, value: string] | [selector: string])[]} items */
export const supports = (items) =>
  items.map(([name, value]) =>
    value === undefined ? sheetOf(`${name}{}`).cssRules.length > 0 : CSS.supports(name, value),
  );
