// Measures the `expect` claims.
import { hex } from "../core/colour.js";
import { drawnText, queryDeep } from "../core/dom.js";
import { squash } from "../core/text.js";
import { keyOf } from "../measure/identity.js";
import { nearestIndex } from "../measure/latest.js";

/** @typedef {{ selector: string, style: Record<string, string>, most: number }} Claim */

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
  claims.map(({ selector, style, most }) =>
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
      })),
  );
