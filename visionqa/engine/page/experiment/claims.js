// Measures the `expect` claims.
import { hex } from "../core/colour.js";
import { drawnText, queryDeep } from "../core/dom.js";
import { squash } from "../core/text.js";
import { keyOf } from "../measure/identity.js";
import { nearestIndex } from "../measure/latest.js";
import { finishAnimations } from "../measure/steady.js";

/** @typedef {{ selector: string, style: Record<string, string>, attribute: Record<string, string>, most: number }} Claim */
/** @typedef {{ key: number | null, tag: string, attributes: Record<string, string> }} Ancestor */

/** @param {string} value */
const plainValue = (value) => value.replace(/(?:rgba?|oklch|oklab|lab|lch|color)\([^()]*\)/g, hex);

/**
 * Lets the browser compute the claimed value on the element itself, so that any unit or colour syntax compares.
 * @param {HTMLElement} element @param {string} property @param {string} value
 */
function styleMismatch(element, property, value) {
  const style = getComputedStyle(element);
  const draft = document.createElement("div").style;
  draft.setProperty(property, value);
  if (!draft.length) return { property, actual: null, wanted: value };
  const values = () => [...draft].map((longhand) => plainValue(style.getPropertyValue(longhand)).trim());
  const [actual, shown, before] = [values(), plainValue(style.getPropertyValue(property)), element.style.cssText];
  element.style.setProperty(property, value, "important");
  // A width that the layout overrules would measure the same with the claim forced, and so seem to hold.
  const wanted = /^[\d.]+px$/.test(value) && draft.length === 1 && !property.includes("border") ? [value] : values();
  element.style.cssText = before;
  /** @param {string} a @param {string} b */
  const same = (a, b) => a === b || (/^-?[\d.]+px$/.test(a) && Math.abs(parseFloat(a) - parseFloat(b)) < 0.6);
  return actual.every((part, i) => same(part, wanted[i])) ? null : { property, actual: shown, wanted: value };
}

/** An address may be written in full or not. @param {Element} element @param {string} name @param {string} wanted */
function hasAttribute(element, name, wanted) {
  const actual = element.getAttribute(name);
  if (actual === null) return wanted === "false";
  if (actual === wanted || (wanted === "true" && ["", name].includes(actual))) return true;
  const [ours, theirs] = [actual, wanted].map((href) => Object.assign(document.createElement("a"), { href }).href);
  return ["href", "src", "action"].includes(name) && ours === theirs;
}

/** Whether most of it, or of as much as could fit, is on the screen. @param {Element} element */
function isInView(element) {
  const { left, top, right, bottom, width, height } = element.getBoundingClientRect();
  const across = Math.min(right, innerWidth) - Math.max(left, 0);
  const down = Math.min(bottom, innerHeight) - Math.max(top, 0);
  return across > Math.min(width, innerWidth) / 2 && down > Math.min(height, innerHeight) / 2;
}

/** Runs before the page is held still, which scrolls it to its top. @param {string[]} selectors */
export function onScreen(selectors) {
  finishAnimations();
  return selectors.map((selector) => {
    const shown = queryDeep(selector).filter((element) =>
      element.checkVisibility({ opacityProperty: true, visibilityProperty: true }),
    );
    return [shown.length, shown.filter(isInView).length];
  });
}

/** @param {HTMLElement} element @returns {Ancestor[]} */
export const ancestry = (element) => [
  ...(element.parentElement ? ancestry(element.parentElement) : []),
  {
    key: keyOf(element) || null,
    tag: element.localName,
    attributes: Object.fromEntries(
      [...element.attributes]
        .filter(({ name }) => /^(?!on|value$|style$)[a-z][\w-]*$/.test(name))
        .map(({ name, value }) => [name, value.replace(/[\ud800-\udfff]/gu, "")]),
    ),
  },
];

/** @param {{ selectors: string[], target: string, met: Ancestor[] }} step */
export function isWithinClaimed({ selectors, target, met }) {
  const inert = document.implementation.createHTMLDocument();
  /** @type {Element | null} */
  let rebuilt = null;
  for (const { tag, attributes } of met) {
    const element = inert.createElement(/^[a-z][\w-]*$/.test(tag) ? tag : "div");
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    rebuilt?.append(element);
    rebuilt = element;
  }
  const hidden = CSS.supports(`selector(${target})`) ? queryDeep(target) : [];
  // What was built again has no siblings, so it cannot answer for a place among them.
  return selectors.some(
    (selector) =>
      (!/:(nth|first|last|only)-/.test(selector) && rebuilt?.closest(selector)) ||
      hidden.some((element) => element.closest(selector)),
  );
}

/** @param {string[]} selectors */
export const claimedKeys = (selectors) => selectors.map((selector) => queryDeep(selector).map(keyOf));

/**
 * The control's page has closed by now, so its tags, ids and classes are built again to be searched.
 * @param {{ claims: Claim[], skeleton: [parent: number, tag: string, id: string, classes: string[], key: number][] }} control
 */
export const claimedInSkeleton = ({ claims, skeleton }) => {
  const inert = document.implementation.createHTMLDocument();
  const built = new Map();
  /** @type {HTMLElement[]} */
  const list = [];
  for (const [parent, tag, id, classes, key] of skeleton) {
    const element = inert.createElement(/^[a-z][\w-]*$/.test(tag) ? tag : "div");
    Object.assign(element, id && { id }, { className: classes.join(" ") });
    if (parent < 0) inert.documentElement.replaceWith(element);
    else list[parent].append(element);
    list.push(element);
    built.set(element, key);
  }
  return claims.map(({ selector }) => [...inert.querySelectorAll(selector)].map((element) => built.get(element)));
};

/** @param {Claim[]} claims */
export const measureClaims = (claims) =>
  claims.map(({ selector, style, attribute, most }) =>
    queryDeep(selector)
      .slice(0, most)
      .map((element) => ({
        node: nearestIndex(element),
        texts: [element.innerText, drawnText(element), element.value, element.placeholder].flatMap((text) =>
          typeof text === "string" && text ? squash(text) : [],
        ),
        mismatches: Object.entries(style)
          .map(([property, value]) => styleMismatch(element, property, value))
          .filter(Boolean),
        wrong_attributes: Object.fromEntries(
          Object.entries(attribute)
            .filter(([name, wanted]) => !hasAttribute(element, name, wanted))
            .map(([name]) => [name, element.getAttribute(name)]),
        ),
      })),
  );
