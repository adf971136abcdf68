// Only where things are: a tenth of the work of a snapshot, so that a page can be measured at dozens of widths.
import { CONTROLS, drawnChildren, isRendered, isText, isWithin } from "../core/dom.js";
import { jump, pageScroller, viewportOwner } from "../core/scrolling.js";
import { nextFrame } from "../core/tasks.js";
import { clipsInside, UNCLIPPED } from "../measure/clips.js";
import { NO_CLIP } from "../measure/geometry.js";
import { keyedElements, keyOf } from "../measure/identity.js";
import { latest } from "../measure/latest.js";

/**
 * @import { Clips } from "../measure/clips.js"
 * @typedef {{ flow: Clips, absolute: Clips, fixed: Clips, opacity: number, traits: string }} Around
 */

const MOST_LINES = 12;
const PICTURES = /^(img|svg|video|canvas|iframe|object|embed)$/;
const MENUS = "nav,header,[role=navigation],[role=banner],:is(ul,div)[class*=nav],ul[class*=menu],#nav,#header";
const ICONS = "[class*=icon],[class*=symbols]"; // whose word is drawn as one sign
const range = document.createRange();

/** @param {DOMRect} rect */
const edges = ({ left, top, right, bottom }) => [left, top, right, bottom].map(Math.round);

/** @param {string} colour */
const alpha = (colour) => +(/(?:^rgba\(.*,|\/) ([\d.]+)\)$/.exec(colour)?.[1] ?? 1);

/** @param {Element} element */
function linesOf(element) {
  /** @type {number[][]} */
  const lines = [];
  if (element.matches(ICONS) && /^[a-z_]+$/.test(element.textContent?.trim() ?? "")) return lines;
  for (const node of drawnChildren(element)) {
    if (!isText(node) || !/[\p{L}\p{N}]/u.test(node.data)) continue;
    range.setStart(node, node.data.search(/\S/));
    range.setEnd(node, node.data.trimEnd().length);
    for (const rect of range.getClientRects()) if (rect.width > 2 && rect.height > 4) lines.push(edges(rect));
  }
  return lines.slice(0, MOST_LINES);
}

/** Letters that its descendants inherit. See `Trait` in sketch.py. @param {Element} element @param {CSSStyleDeclaration} style */
function lastingTraits(element, style) {
  let traits = element.matches(MENUS) ? "n" : "";
  if (style.textOverflow === "ellipsis" || style.webkitLineClamp !== "none") traits += "e";
  if (style.transform !== "none" && style.transform !== "matrix(1, 0, 0, 1, 0, 0)") traits += "t";
  return traits;
}

/** @param {Element} element @param {CSSStyleDeclaration} style */
function ownTraits(element, style) {
  const fill = alpha(style.backgroundColor);
  const hasImage = style.backgroundImage !== "none";
  const isPhoto = style.backgroundImage.startsWith("url") && !element.firstElementChild && !element.textContent?.trim();
  const isBordered = parseFloat(style.borderLeftWidth) && parseFloat(style.borderBottomWidth);
  const traits = {
    c: element.matches(CONTROLS),
    f: element.matches("input,select,textarea"),
    p: PICTURES.test(element.localName) || isPhoto,
    b: fill > 0.1 || hasImage || isBordered || style.boxShadow !== "none",
    o: fill > 0.7,
    a: style.position === "absolute" || style.position === "fixed",
    w: style.display.endsWith("grid") || (style.display.endsWith("flex") && style.flexWrap !== "nowrap"),
    i: style.display === "inline",
  };
  return Object.entries(traits).reduce((letters, [letter, holds]) => (holds ? letters + letter : letters), "");
}

/** @param {HTMLElement} element @param {number} parent @param {Around} around @param {unknown[][]} rows */
function describe(element, parent, around, rows) {
  const style = getComputedStyle(element);
  const { display, position, overflowX, overflowY } = style;
  const opacity = around.opacity * +style.opacity;
  if (display === "none" || opacity < 0.3 || (display !== "contents" && !element.checkVisibility())) return;
  if (/^inset\((50|100)%/.test(style.clipPath) || /^rect\(([01]px,? ?){4}\)$/.test(style.clip)) return;
  const [rect, index] = [element.getBoundingClientRect(), rows.length];
  let own = position === "absolute" ? around.absolute : around.flow;
  if (position === "fixed") own = { ...around.fixed, layer: index };
  const flow = clipsInside(element, { display, "overflow-x": overflowX, "overflow-y": overflowY }, rect, index, own);
  const lasting = lastingTraits(element, style);
  const traits = around.traits + lasting;
  const isShown = style.visibility === "visible";
  const lines = isShown && alpha(style.color) > 0.2 ? linesOf(element) : [];
  const { clip, window, scroller } = lines.length ? flow : own;
  const clips = window === NO_CLIP ? null : [clip, window, scroller];
  rows.push([
    keyOf(element),
    parent,
    traits + (isShown ? ownTraits(element, style) : ""),
    edges(rect),
    lines,
    own.layer,
    clips,
  ]);
  const holdsFixed = lasting.includes("t");
  const absolute = holdsFixed || position !== "static" ? flow : around.absolute;
  const inside = { flow, absolute, fixed: holdsFixed ? flow : around.fixed, opacity, traits };
  for (const child of drawnChildren(element)) if (isRendered(child)) describe(child, index, inside, rows);
}

/** Waits for the page to answer a change of width. */
export async function sketch() {
  await nextFrame();
  for (const animation of document.getAnimations())
    if (animation.playbackRate && Number.isFinite(animation.effect?.getComputedTiming().endTime)) animation.finish();
  jump(pageScroller(), 0, 0);
  latest.origin = { x: 0, y: 0 };
  keyedElements();
  /** @type {unknown[][]} */
  const rows = [];
  const around = { flow: UNCLIPPED, absolute: UNCLIPPED, fixed: UNCLIPPED, opacity: 1, traits: "" };
  describe(document.documentElement, -1, around, rows);
  const { clientWidth, scrollWidth } = pageScroller();
  const isLocked = /hidden|clip/.test(getComputedStyle(viewportOwner()).overflowX);
  return { height: innerHeight, sideways: isLocked ? 0 : scrollWidth - clientWidth, rows };
}

/** A phone lays any other page out as a desktop would. */
export const fitsPhones = () =>
  /device-width|initial-scale/.test(document.querySelector("meta[name=viewport i]")?.getAttribute("content") ?? "");

/** @type {HTMLElement | undefined} */
let sought;
/** @type {Animation | undefined} */
let hiding;

/** @param {number} key */
const elementWith = (key) => keyedElements().find((element) => keyOf(element) === key);

/** Returns how far it moved up the screen. @param {[key: number, y: number]} place an element, and a point of it */
export function bringIntoView([key, y]) {
  sought = elementWith(key);
  if (!sought || y < innerHeight * 0.75) return 0;
  const before = sought.getBoundingClientRect().top;
  sought.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
  for (let above = sought.parentElement; above; above = above.parentElement) jump(above, 0, above.scrollTop);
  return before - sought.getBoundingClientRect().top;
}

/** Until `backToTop`. An animation leaves the document as it is. */
export function hideSought() {
  hiding = sought?.animate({ opacity: 0 }, { fill: "forwards" });
}

export function backToTop() {
  hiding?.cancel();
  for (let above = sought?.parentElement; above; above = above.parentElement) jump(above, 0, 0);
}

/**
 * Which of two elements is drawn on top at a point of the page: its key, or 0 if something else hides both.
 * @param {[first: number, second: number, x: number, y: number]} question
 */
export function onTop([first, second, x, y]) {
  const pair = [elementWith(first), elementWith(second)].filter((element) => element !== undefined);
  const stack = document.elementsFromPoint(x, y - bringIntoView([first, y]));
  backToTop();
  const depth = stack.findIndex((hit) => pair.some((element) => isWithin(hit, element)));
  const isHidden = stack.slice(0, depth).some((hit) => /[op]/.test(ownTraits(hit, getComputedStyle(hit))));
  const top = depth < 0 || isHidden ? undefined : pair.find((element) => isWithin(stack[depth], element));
  return top ? keyOf(top) : 0;
}
