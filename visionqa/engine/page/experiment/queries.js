// Records the look-ups whose selector is written out in the variation's code, also those made through jQuery.
import { wrap } from "../core/patch.js";
import { squash } from "../core/text.js";
import { ownDepth } from "./authorship.js";

export let variationSource = "";
/** @type {Map<string, Set<Element>>} each selector, with the elements that it has matched */
export const queries = new Map();
/** @type {Set<string>} the selectors that the code may use, and that matched before it ran */
export const present = new Set();

/** @type {Record<string, (argument: string) => string>} */
const AS_SELECTOR = {
  querySelector: (selector) => selector,
  querySelectorAll: (selector) => selector,
  getElementById: (id) => "#" + CSS.escape(id),
  getElementsByClassName: (names) => "." + squash(names).split(" ").map(CSS.escape).join("."),
};

/** @param {string} text */
const isWritten = (text) => ["'", '"', "`"].some((quote) => variationSource.includes(quote + text + quote));

/** Reads each text in quotes as every kind of look-up would. */
function notePresent() {
  const texts = new Set([...variationSource.matchAll(/(?=(['"`])(.{1,300}?)\1)/g)].map((found) => found[2]));
  const forms = [...texts].flatMap((text) => Object.values(AS_SELECTOR).map((toSelector) => toSelector(text)));
  for (const selector of new Set(forms)) {
    try {
      if (document.querySelector(selector)) present.add(selector);
    } catch {} // most texts are no selector
  }
}

/** @param {string} source */
export function watchQueries(source) {
  variationSource = source;
  notePresent();
  for (const { prototype } of [Document, Element, DocumentFragment]) {
    for (const [name, toSelector] of Object.entries(AS_SELECTOR)) {
      wrap(prototype, name, (_, run, [argument]) => {
        const result = run();
        if (!ownDepth) return result;
        const selector = toSelector(String(argument));
        if (isWritten(String(argument)) || isWritten(selector)) {
          const found = queries.get(selector) ?? new Set();
          queries.set(selector, found);
          for (const element of result?.nodeType ? [result] : (result ?? [])) found.add(element);
        }
        return result;
      });
    }
  }
}
