// Remembers what the variation's script wrote, to tell afterwards which of it the page has undone.
import {
  descendants,
  drawnParent,
  drawnText,
  elementOf,
  isElement,
  isText,
  isVisible,
  ownText,
  UNRENDERED,
} from "../core/dom.js";
import { squash } from "../core/text.js";
import { watched } from "../core/watched.js";
import { tagged } from "../measure/identity.js";
import { nearestIndex } from "../measure/latest.js";

/** Whether a write still holds, given all of the page's elements. @typedef {(all: HTMLElement[]) => boolean} Holds */

export const TELLING_ATTRIBUTES = new Set(["class", "style", "src", "href", "placeholder", "hidden"]);
const MOST_WRITES_KEPT = 500;

/** @type {Map<HTMLElement, { parent: Element | null, className: string, holds: Map<string, Holds> }>} by kind of write */
const writes = new Map();
/** @param {Element} element @param {HTMLElement[]} among */
const alike = (element, among) => among.filter((other) => other.localName === element.localName);
/** @param {string} name @param {string | null} value */
const parts = (name, value) =>
  (value === null
    ? []
    : name === "class"
      ? value.split(/\s+/)
      : name === "style"
        ? value.split(";").map(squash)
        : [value]
  ).filter(Boolean);

/** @param {HTMLElement} element @param {string} what @param {Holds} holds */
function keepWrite(element, what, holds) {
  if (UNRENDERED.has(element.localName) || (writes.size >= MOST_WRITES_KEPT && !writes.has(element))) return;
  if (!writes.has(element))
    writes.set(element, { parent: drawnParent(element), className: element.classList[0], holds: new Map() });
  writes.get(element)?.holds.set(what, holds);
}

/** @param {MutationRecord} record */
export function noteOwnWrite(record) {
  const element = elementOf(record.target);
  if (!element || watched.made.has(element)) return;
  if (record.attributeName) return noteAttribute(element, record.attributeName, record.oldValue);
  const nodes = [...record.addedNodes, ...record.removedNodes];
  const text = ownText(element);
  if (record.type === "characterData" || nodes.some(isText)) {
    keepWrite(element, "text", (all) => alike(element, all).some((other) => ownText(other).includes(text)));
  }
  for (const node of nodes.filter(isElement)) {
    const words = drawnText(node);
    /** @param {HTMLElement[]} all */
    const copies = (all) =>
      alike(node, all).filter((other) => other.className === node.className && drawnText(other) === words);
    writes.delete(node);
    if (watched.made.has(node)) {
      if (node.isConnected)
        keepWrite(
          node,
          "addition",
          (all) => node.isConnected || alike(node, all).some((other) => watched.made.has(other)),
        );
    } else if (!node.isConnected && (words || node.className)) {
      /** @param {Element} other */
      const isBack = (other) =>
        isVisible(other) && !watched.made.has(other) && (other === node || !tagged.has(other) || watched.early);
      keepWrite(
        element,
        `removal of <${node.localName}>`,
        (all) => !copies(all).some(isBack) || (watched.early && !words),
      );
    }
  }
}

/** @param {HTMLElement} element @param {string} name @param {string | null} oldValue */
function noteAttribute(element, name, oldValue) {
  if (!TELLING_ATTRIBUTES.has(name)) return;
  const gained = parts(name, element.getAttribute(name)).filter((part) => !parts(name, oldValue).includes(part));
  /** @param {Element} other */
  const has = (other) => gained.every((part) => parts(name, other.getAttribute(name)).includes(part));
  keepWrite(element, name, (all) => (element.isConnected ? has(element) : alike(element, all).some(has)));
}

/** Each is the index of the element, or of what has taken its place, and what was undone. */
export function undoneWrites() {
  const all = descendants();
  const undone = [];
  for (const [element, { parent, className, holds }] of writes) {
    const standIn = element.isConnected
      ? element
      : !watched.made.has(element) &&
        alike(element, all).find((other) => !tagged.has(other) && other.classList[0] === className);
    const what = [...holds].find(([, hold]) => !hold(all))?.[0];
    if (what) undone.push({ node: nearestIndex(standIn || (parent?.isConnected ? parent : document.body)), what });
  }
  return undone;
}
