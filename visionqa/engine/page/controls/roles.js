// What an element is to a user, and whether it is in sight.
import { listensFor, PRESSES } from "../core/listeners.js";
import { isScrollable } from "../core/scrolling.js";
import { addressOf } from "./links.js";
import { attribute } from "./names.js";

/** @import { AnyElement } from "../core/dom.js" */
/** @import { Part, Place } from "./part.js" */

const BUTTON_ROLES = /^(button|tab|menuitem|option|treeitem|link)$/;
const TOGGLE_ROLES = /^(checkbox|radio|switch|menuitemcheckbox|menuitemradio)$/;
const NAVIGATION =
  /(^|\s)(navbar|nav|sidebar|topbar|breadcrumbs?|(site|main|top|app)-?(nav|menu|header|footer))(\s|$)/i;

/** @param {AnyElement} element @param {boolean} [inPage] */
export function roleOf(element, inPage) {
  const [tag, role] = [element.localName, attribute(element, "role")];
  if (tag === "input") {
    const { type = "" } = element;
    if (/^(submit|button|reset|image)$/.test(type)) return "button";
    if (/^(checkbox|radio)$/.test(type)) return "toggle";
    return /^(file|range|color)$/.test(type) ? "text" : "field";
  }
  if (tag === "textarea" || /^(true|plaintext-only)$/.test(element.contentEditable)) return "field";
  if (tag === "select" || tag === "form" || tag === "canvas") return tag;
  if (element.matches("a[href], area[href]")) return addressOf(element) || !role ? "link" : "button";
  if (tag === "button" || tag === "summary" || BUTTON_ROLES.test(role)) return "button";
  if (TOGGLE_ROLES.test(role)) return "toggle";
  if (tag === "dialog" || /dialog$/.test(role)) return "dialog";
  if (/^h[1-6]$/.test(tag) || role === "heading") return "heading";
  if (role === "columnheader" || (tag === "th" && element.matches("thead th, [scope=col]"))) return "column";
  if (tag === "img" || tag === "svg" || tag === "video" || role === "img") return "picture";
  if (/^(iframe|frame|embed|object)$/.test(tag)) return "frame";
  const classes = attribute(element, "class");
  if (role === "alert" || /(^|[\s_-])(error(list|note|s)?|invalid-feedback|alert-danger)(\s|$)/.test(classes))
    return "alert";
  const isLandmark = tag === "nav" || /^(navigation|banner|contentinfo|menubar)$/.test(role);
  const isFrame = !inPage && /^(header|footer)$/.test(tag) && !element.querySelector("h1");
  const isNamedSo = tag !== "body" && (NAVIGATION.test(classes) || NAVIGATION.test(attribute(element, "id")));
  return isLandmark || isFrame || (isNamedSo && !element.querySelector("main, h1")) ? "navigation" : "group";
}

/** @param {CSSStyleDeclaration} style @param {DOMRect} box */
export const isOverlay = (style, box) =>
  style.position === "fixed" &&
  style.pointerEvents !== "none" &&
  box.width * box.height >= 0.9 * innerWidth * innerHeight;

/** @param {Part} node @returns {boolean} */
export const holdsControl = (node) => node.clickable || node.children.some(holdsControl);

/** A styled checkbox is often hidden, and used through its label. @param {AnyElement} element */
export const worksByLabel = (element) =>
  /^(checkbox|radio)$/.test(element.type ?? "") && Boolean(element.labels?.length);

/** @param {AnyElement} element @param {CSSStyleDeclaration} style @param {DOMRect} box */
export function isOutOfSight(element, style, box) {
  if (element.inert) return true;
  if (style.display === "contents") return false;
  if (!element.checkVisibility()) return true;
  const isFixed = style.position === "fixed";
  const clipped = (box.width < 2 || box.height < 2) && style.overflow !== "visible";
  const faded = style.opacity === "0" && (style.pointerEvents === "none" || isFixed);
  const beyond = isFixed && (box.left >= innerWidth || box.top >= innerHeight);
  const above = style.position === "absolute" && box.bottom + scrollY <= 0 && element.offsetTop < 0;
  const aside = box.width > 0 && (box.right + scrollX <= 0 || beyond || above);
  return (clipped || faded || aside) && !worksByLabel(element);
}

/** @param {Element} element @param {CSSStyleDeclaration} style */
export const scrolls = (element, style) =>
  (element.localName === "html" ? style.overflowY !== "hidden" : isScrollable(style.overflowY)) &&
  element.scrollHeight > element.clientHeight + 50 &&
  !element.matches("select, textarea");

/**
 * Whether something that is no control by its markup acts as one.
 * @param {AnyElement} element @param {CSSStyleDeclaration} style @param {DOMRect} box @param {Place} place
 */
export function takesClicks(element, style, box, place) {
  if (place.inControl || !box.width || element.matches("html, body, label") || isOverlay(style, box)) return false;
  const listens = element.onclick || element.onmousedown || listensFor(element, PRESSES);
  return Boolean(listens || (style.cursor === "pointer" && !place.pointer));
}
