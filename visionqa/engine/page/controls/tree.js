// Describes the page, its shadow roots and its same-origin frames as a tree of what a user sees and can use.
import { is, isElement, isText, isWithin } from "../core/dom.js";
import { shadowOf } from "../core/shadows.js";
import { addDetails } from "./details.js";
import { noteHiddenLinks } from "./links.js";
import { markModals } from "./modals.js";
import { clean, hidden, shapeOf, veilSecret } from "./names.js";
import { holdsControl, isOutOfSight, isOverlay, roleOf, scrolls, takesClicks, worksByLabel } from "./roles.js";

/** @import { Overlay, Part, Place } from "./part.js" */
/** @typedef {{ hiddenLinks: object[], dialogs: Overlay[], main: Element | null }} Found */

const MOST_NODES = 5000;
const SKIPPED = new Set(["script", "style", "template", "noscript", "head", "option", "br"]);

/** @type {HTMLElement[]} */
let elements = [];

/** @param {number} index @returns {HTMLElement | undefined} */
export const control = (index) => elements[index];

/** See `controls_at` in probe.py. Children are listed before their parents. @param {HTMLElement} target */
export function controlsAt(target) {
  const box = target.getBoundingClientRect();
  const [x, y] = [box.left + box.width / 2, box.top + box.height / 2];
  /** @param {HTMLElement} element */
  const isAtCentre = (element) => {
    const { left, top, right, bottom } = element.getBoundingClientRect();
    return left <= x && x <= right && top <= y && y <= bottom;
  };
  const ids = elements.flatMap((element, index) =>
    isWithin(target, element) || (isWithin(element, target) && isAtCentre(element)) ? `e${index}` : [],
  );
  return [ids, clean(target.innerText ?? "")];
}

/** @param {Element} element */
function childrenOf(element) {
  const assigned = is(element, "slot") ? element.assignedNodes({ flatten: true }) : [];
  return assigned.length ? assigned : (shadowOf(element) ?? element).childNodes;
}

/**
 * @param {HTMLElement & { contentDocument?: Document | null }} element @param {string} type
 * @param {DOMRect} box @param {Place} place @param {Found} found @returns {Part}
 */
function contentOf(element, type, box, place, found) {
  const content = { text: "", children: /** @type {Part[]} */ ([]) };
  const framed = type === "frame" && element.contentDocument?.documentElement;
  if (framed) {
    const [x, y] = [place.x + box.left + element.clientLeft, place.y + box.top + element.clientTop];
    content.children = describe(framed, { ...place, x, y }, found);
  } else if (!/^(field|select|canvas)$/.test(type) && element.localName !== "svg") {
    const showsText = !is(element, "details") || element.open;
    for (const child of childrenOf(element)) {
      if (isElement(child)) content.children.push(...describe(child, place, found));
      else if (isText(child) && showsText) content.text += child.data;
    }
  }
  veilSecret(element, content.text);
  return { type: framed ? "group" : type, text: clean(content.text), children: content.children };
}

/**
 * Returns the nodes for an element: none, itself, or its children if it only wraps them.
 * @param {HTMLElement} element @param {Place} place @param {Found} found @returns {Part[]}
 */
function describe(element, place, found) {
  if (SKIPPED.has(element.localName) || elements.length >= MOST_NODES) return [];
  const style = getComputedStyle(element);
  const box = element.getBoundingClientRect();
  if (isOutOfSight(element, style, box)) {
    noteHiddenLinks(element, place, found.hiddenLinks);
    return [];
  }
  const type = roleOf(element, place.inPage);
  const path = [...place.path.slice(-3), shapeOf(element)];
  const inside = {
    ...place,
    path,
    pointer: style.cursor === "pointer",
    inPage: place.inPage || /^(main|article|section|dialog)$/.test(element.localName),
    inMenu: place.inMenu || type === "navigation",
    inControl: place.inControl || /^(link|button|toggle)$/.test(type),
  };
  const node = contentOf(element, type, box, inside, found);
  if (style.visibility !== "visible") {
    if (type === "link") noteHiddenLinks(element, place, found.hiddenLinks);
    return node.children;
  }

  // A listener on something that holds controls is usually there on their behalf.
  const handled = takesClicks(element, style, box, place) && !node.children.some(holdsControl);
  if (handled && /^(group|heading|column|alert)$/.test(type)) node.type = "button";
  if (node.type === "group" && !node.children.length) {
    if (node.text) node.type = "text";
    else if (style.backgroundImage.startsWith("url")) Object.assign(node, { type: "picture", decorative: true });
  }
  node.scrollable = scrolls(element, style);
  const overlay = isOverlay(style, box) && !element.matches("html, body");
  const onlyWraps = node.type === "group" && !(node.text || node.scrollable || overlay);
  if (onlyWraps && element !== document.documentElement) return node.children;

  node.clickable = /^(link|button|toggle|field|select)$/.test(node.type) || (handled && type === "picture");
  const ignoresClicks = node.clickable && style.pointerEvents === "none" && !worksByLabel(element);
  node.enabled = !element.matches(":disabled, [aria-disabled=true]") && !ignoresClicks;
  addDetails(element, node, found.main);
  node.shape = path.join(">");
  node.bounds = [box.left + place.x, box.top + place.y, box.width, box.height].map(Math.round);
  node.id = "e" + (elements.push(element) - 1);
  if (type === "dialog" || overlay) found.dialogs.push({ element, node });
  return [node];
}

/** @param {{ secret: string, mask: string }} password what to hide, and what to write in its place */
export function tree(password) {
  Object.assign(hidden, password);
  elements = [];
  /** @type {Found} */
  const found = { hiddenLinks: [], dialogs: [], main: document.querySelector("main, [role=main]") };
  const nothing = { id: "e", type: "group", text: "", bounds: [0, 0, 0, 0], children: [] };
  const [root = nothing] = describe(document.documentElement, { path: [], x: 0, y: 0 }, found);
  markModals(found.dialogs, root);
  const complete = elements.length < MOST_NODES;
  return {
    title: clean(document.title),
    root,
    hiddenLinks: found.hiddenLinks,
    complete,
    width: innerWidth,
    height: innerHeight,
  };
}
