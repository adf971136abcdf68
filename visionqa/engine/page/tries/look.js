// What a visitor can see of the page, cheap enough to take before and after each gesture.
import { CONTROLS, drawnParent, OPAQUE, ownText } from "../core/dom.js";
import { squash } from "../core/text.js";
import { attributeHash, keyedElements, keyOf } from "../measure/identity.js";

/**
 * @import { AnyElement } from "../core/dom.js"
 * @typedef {{ element: HTMLElement, text: string, paint: string, trim: string, marks: number }} Seen
 * @typedef {Map<number, Seen>} Look by key
 */

const PAINT =
  "color background-color background-image background-position opacity transform filter font-weight font-size".split(
    " ",
  );
const TRIM = "border-color box-shadow text-decoration-line outline-style".split(" ");
const ICON_GLYPHS = /[\ue000-\uf8ff]/g;
const ENOUGH_PX = 40; // of something that is cut off
const MOST_PARTS = 400;

/**
 * The part of each that no ancestor clips away, wherever the page is scrolled to.
 * @param {HTMLElement[]} elements @returns {Promise<IntersectionObserverEntry[]>}
 */
const exposures = (elements) =>
  new Promise((done) => {
    const observer = new IntersectionObserver(
      (entries) => {
        observer.disconnect();
        done(entries);
      },
      { rootMargin: "1000000px 0px" },
    );
    for (const element of elements) observer.observe(element);
  });

/** Empty for a mere box. @param {AnyElement} element @param {string} words its own */
function contentOf(element, words) {
  if (/^(checkbox|radio)$/.test(element.type ?? "")) return element.checked ? "<ticked>" : "<not ticked>";
  if (/^(input|textarea|select)$/.test(element.localName)) return element.value || `<${element.localName}>`;
  if (element.localName === "img") return `<img ${element.getAttribute("src")?.slice(-60)}>`;
  return (
    (words && squash(words.replace(ICON_GLYPHS, ""))) ||
    (OPAQUE.has(element.localName) || element.matches(CONTROLS) ? `<${element.localName}>` : "")
  );
}

/** @param {CSSStyleDeclaration} style @param {string[]} names */
const valuesOf = (style, names) => names.map((name) => style.getPropertyValue(name)).join();

/** @param {HTMLElement} element @param {CSSStyleDeclaration} style @param {number} height that shows @returns {Seen} */
function describe(element, style, height) {
  const words = ownText(element);
  const text = contentOf(element, words);
  const icons =
    text || !element.firstElementChild ? ["::before", "::after"].map((name) => getComputedStyle(element, name)) : [];
  const paint = [
    valuesOf(style, PAINT),
    ...icons.filter((icon) => icon.content !== "none").map((icon) => icon.content + valuesOf(icon, PAINT)),
    words ? Math.round(height / 8) : "",
    element.getAttribute("type"), // a password that is uncovered
  ];
  return {
    element,
    text: text.slice(0, 200).toWellFormed(),
    paint: paint.join("|"),
    trim: valuesOf(style, TRIM),
    marks: attributeHash(element),
  };
}

/** @returns {Promise<Look>} */
export async function look() {
  /** @type {Look} */
  const seen = new Map();
  /** @type {Set<Element | null>} */
  const fixed = new Set();
  const laidOut = document.documentElement ? keyedElements().filter((element) => element.checkVisibility()) : [];
  if (!laidOut.length) return seen; // the page has wiped itself
  for (const { target, boundingClientRect: whole, intersectionRect: part } of await exposures(laidOut)) {
    const element = /** @type {HTMLElement} */ (target);
    const style = getComputedStyle(element);
    if (style.position === "fixed" || fixed.has(drawnParent(element))) fixed.add(element);
    const height = fixed.has(element) ? Math.min(part.bottom, innerHeight) - Math.max(part.top, 0) : part.height;
    const shows =
      height >= Math.max(2, Math.min(whole.height / 2, ENOUGH_PX)) &&
      part.width >= Math.max(2, Math.min(whole.width / 2, ENOUGH_PX));
    if (shows && element.checkVisibility({ opacityProperty: true, visibilityProperty: true }))
      seen.set(keyOf(element), describe(element, style, height));
  }
  return seen;
}

/**
 * @param {Look} before @param {Look} after
 * @param {(element: HTMLElement) => boolean} isFocusRing whether a change to its looks may be only that of a focus
 */
export function differences(before, after, isFocusRing = () => false) {
  /** @param {Look} one @param {Look} other */
  const onlyIn = (one, other) =>
    [...one]
      .filter(([key]) => !other.has(key))
      .map(([key, { text, element }]) => ({ key, text, is_control: element.matches(CONTROLS) }));
  const kept = [...after].flatMap(([key, now]) => {
    const was = before.get(key);
    return was ? [{ key, was, now }] : [];
  });
  /** @param {Look} look */
  const order = (look) => [...look.keys()].filter((key) => before.has(key) && after.has(key));
  const [oldOrder, newOrder] = [order(before), order(after)];
  const restyled = kept.filter(({ was, now }) =>
    was.marks === now.marks
      ? was.paint !== now.paint && !isFocusRing(now.element)
      : was.paint !== now.paint || was.trim !== now.trim,
  );
  return {
    shown: onlyIn(after, before).slice(0, MOST_PARTS),
    hidden: onlyIn(before, after).slice(0, MOST_PARTS),
    reworded: kept
      .filter(({ was, now }) => was.text !== now.text)
      .map(({ key, was, now }) => ({ key, text: now.text, before: was.text }))
      .slice(0, MOST_PARTS),
    restyled: [...restyled.map(({ key }) => key), ...newOrder.filter((key, index) => key !== oldOrder[index])].slice(
      0,
      MOST_PARTS,
    ),
  };
}
