// Gives each element a key that is the same in every load of a page, and that it keeps when the variation moves it.
import { descendants, drawnChildren, isRendered, ownText } from "../core/dom.js";
import { hash } from "../core/text.js";

/** @type {WeakMap<Node, number>} */
let keys = new WeakMap();
/** @type {WeakSet<Node>} the elements that were there before the variation */
export let tagged = new WeakSet();
const usedKeys = new Set();

/** @param {Node} node */
export const keyOf = (node) => keys.get(node) ?? 0;

/** @param {HTMLElement[]} found */
function assignKeys(element = document.documentElement, key = 1, found = []) {
  if (!keys.has(element)) {
    while (usedKeys.has(key)) key = hash("+", key);
    usedKeys.add(key);
    keys.set(element, key);
  }
  found.push(element);
  const counts = new Map();
  for (const child of drawnChildren(element)) {
    if (!isRendered(child)) continue;
    const kind = `${child.localName}#${child.getAttribute("id") ?? ""}.${child.classList[0] ?? ""}`;
    counts.set(kind, (counts.get(kind) ?? 0) + 1);
    assignKeys(child, hash(kind + counts.get(kind), keyOf(element)), found);
  }
  return found;
}

/** Keys for elements that arrived after tagging. One that replaces another takes over its key. */
export function keyedElements() {
  const elements = descendants();
  if (elements.every((element) => keys.has(element))) return elements;
  usedKeys.clear();
  for (const element of elements) if (keys.has(element)) usedKeys.add(keyOf(element));
  return assignKeys();
}

const LOOKS = ["class", "src", "srcset", "href", "hidden", "open", "placeholder"];
/** Its style counts as the browser reads it, which is how measuring writes it back. @param {HTMLElement} element */
export function attributeHash(element) {
  const style = element.hasAttribute("style") ? element.style?.cssText : "";
  return hash([style, ...LOOKS.map((name) => element.getAttribute(name) ?? "\0")].join("|"));
}

/** For each key, hashes of the element's text, attributes and children: enough to tell what differs between loads. */
export function signatures() {
  /** @type {Record<number, number[]>} */
  const found = {};
  for (const element of keyedElements()) {
    let children = 0;
    for (const child of drawnChildren(element)) if (keys.has(child)) children = hash(String(keyOf(child)), children);
    found[keyOf(element)] = [hash(ownText(element)), attributeHash(element), children];
  }
  return found;
}

/** Marks the moment before the variation is applied. */
export function tag() {
  keys = new WeakMap();
  tagged = new WeakSet(keyedElements());
  return signatures();
}
