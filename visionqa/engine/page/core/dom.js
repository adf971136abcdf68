// The page's tree as it is drawn. Every element is typed as an HTMLElement, whose members SVG mostly shares.
import { squash } from "./text.js";

export const UNRENDERED = new Set("script style link meta template noscript head title br wbr source".split(" "));
export const OPAQUE = new Set("svg select textarea iframe video audio canvas object math".split(" "));
export const CONTROLS =
  "a[href],button,input:not([type=hidden]),select,textarea,summary,[onclick],[role=button],[role=link],[role=tab]," +
  "[role=checkbox],[role=radio],[role=switch],[role=menuitem]";

/** An element that may be a link, a label or a field. @typedef {HTMLElement & Partial<Control>} AnyElement */
/** @typedef {Omit<HTMLInputElement & HTMLAnchorElement & HTMLLabelElement, keyof HTMLElement>} Control */

/** @param {Node} node @returns {node is HTMLElement} */
export const isElement = (node) => node.nodeType === 1;
/** @param {Node} node @returns {node is Text} */
export const isText = (node) => node.nodeType === 3;
/** @param {Node} node @returns {node is HTMLElement} */
export const isRendered = (node) => isElement(node) && !UNRENDERED.has(node.localName);

/**
 * Unlike `instanceof`, it holds for an element from another frame.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Element} element @param {Tag} tag @returns {element is HTMLElementTagNameMap[Tag]}
 */
export const is = (element, tag) => element.localName === tag;

/** @param {Node | null} node @returns {HTMLElement | undefined} */
export const hostOf = (node) => /** @type {{ host?: HTMLElement } | null} */ (node)?.host;
/** @param {Node} node */
export const rootOf = (node) => /** @type {Document | ShadowRoot} */ (node.getRootNode());
/** @param {Element} element */
export const childrenOf = (element) => /** @type {HTMLElement[]} */ ([...element.children]);
/** @param {string} selector @param {ParentNode} root @returns {AnyElement[]} */
export const query = (selector, root = document) => /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]);

/** Child nodes through open shadow roots and slots. @param {Element} element @returns {Iterable<Node>} */
export function drawnChildren(element) {
  if (OPAQUE.has(element.localName)) return [];
  if (element.shadowRoot) return element.shadowRoot.childNodes;
  const assigned = is(element, "slot") && element.assignedNodes ? element.assignedNodes() : [];
  return assigned.length ? assigned : element.childNodes;
}

/** @param {Node & Partial<Slottable>} node @returns {HTMLElement | null} */
export const drawnParent = (node) => node.assignedSlot || node.parentElement || hostOf(node.parentNode) || null;

/** The node itself, or the element that it is part of. @param {Node} node */
export const elementOf = (node) => (isElement(node) ? node : drawnParent(node));

/** @param {Node | null} node @param {Node} ancestor */
export function isWithin(node, ancestor) {
  while (node && node !== ancestor) node = drawnParent(node);
  return node === ancestor;
}

/** @param {HTMLElement[]} found @returns {AnyElement[]} */
export function descendants(root = document.documentElement, found = []) {
  if (!root) return found; // a document has no element until its first bytes arrive
  found.push(root);
  const name = root.localName;
  if (root.shadowRoot || name === "slot" || OPAQUE.has(name)) {
    for (const child of drawnChildren(root)) if (isRendered(child)) descendants(child, found);
    return found;
  }
  // Every look at the page begins here, so it spares the iterator and the text nodes.
  for (let child = root.firstElementChild; child; child = child.nextElementSibling)
    if (!UNRENDERED.has(child.localName)) descendants(/** @type {HTMLElement} */ (child), found);
  return found;
}

export const openRoots = () => [document, ...descendants().flatMap((element) => element.shadowRoot ?? [])];
/** @param {string} selector */
export const queryDeep = (selector) => openRoots().flatMap((root) => query(selector, root));

/** @param {Element} element */
export function ownText(element) {
  const nodes = /** @type {NodeList} */ (drawnChildren(element));
  let text = "";
  for (let at = 0; at < nodes.length; at++) text += isText(nodes[at]) ? nodes[at].nodeValue : " ";
  return text.trim() && squash(text);
}
/** @param {HTMLElement} root */
export const drawnText = (root) =>
  squash(
    descendants(root)
      .flatMap((element) => [...drawnChildren(element)].map((node) => (isText(node) ? node.data : "")))
      .join(" "),
  );

/** @param {Element} element @returns {boolean} */
export function isVisible(element) {
  if (getComputedStyle(element).display === "contents") return childrenOf(element).some(isVisible);
  if (!element.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return false;
  const { width, height } = element.getBoundingClientRect();
  return (
    (width > 1 && height > 1) ||
    (getComputedStyle(element).overflow === "visible" && childrenOf(element).some(isVisible))
  );
}

/**
 * The innermost element at a point, through the shadow roots that `inside` opens.
 * @param {number} x @param {number} y @param {(host: Element) => ShadowRoot | null | undefined} inside
 */
export function elementAt(x, y, inside = (host) => host.shadowRoot, page = document) {
  let hit = page.elementFromPoint(x, y);
  for (let inner; hit && (inner = inside(hit)?.elementFromPoint(x, y)) && inner !== hit; ) hit = inner;
  return /** @type {HTMLElement | null} */ (hit);
}
