// Hit-testing: what would really get a click, and what is drawn over a word. Runs after `snapshot`.
import { hex } from "../core/colour.js";
import { childrenOf, drawnParent, elementAt, isWithin, OPAQUE, rootOf } from "../core/dom.js";
import { isScrollable, jump, pageScroller, viewportOwner } from "../core/scrolling.js";
import { adoptEverywhere } from "../core/sheets.js";
import { meet } from "./geometry.js";
import { latest, nearestIndex } from "./latest.js";

/** @import { AnyElement } from "../core/dom.js" */
/** Where each scroller was before we moved it. @typedef {Map<Element, number[]>} Moved */

const CLICK_POINTS = [
  [0.5, 0.5],
  [0.2, 0.25],
  [0.8, 0.75],
  [0.8, 0.25],
  [0.2, 0.75],
];
const ENOUGH_CLICKS = 3;
const SCREEN_PLACES = [0.5, 0.15, 0.85]; // what a user can scroll out from under a fixed bar is not covered

/**
 * Scrolls only what a user can. `scrollIntoView` would also move ancestors with `overflow: hidden`.
 * @param {Element} element @param {() => DOMRect} rectOf @param {number} place @param {Moved} moved
 */
function bringIntoView(element, rectOf, place, moved) {
  for (
    let ancestor = drawnParent(element);
    ancestor && ancestor !== viewportOwner();
    ancestor = drawnParent(ancestor)
  ) {
    const style = getComputedStyle(ancestor);
    const [x, y] = [isScrollable(style.overflowX), isScrollable(style.overflowY)];
    if (!x && !y) continue;
    const [rect, frame] = [rectOf(), ancestor.getBoundingClientRect()];
    if (!moved.has(ancestor)) moved.set(ancestor, [ancestor.scrollLeft, ancestor.scrollTop]);
    const left = x ? (rect.left + rect.right - frame.left - frame.right) / 2 : 0;
    const top = y ? (rect.top + rect.bottom) / 2 - frame.top - frame.height * place : 0;
    jump(ancestor, ancestor.scrollLeft + left, ancestor.scrollTop + top);
  }
  const rect = rectOf();
  const sideways = rect.left < 0 || rect.right > innerWidth ? (rect.left + rect.right - innerWidth) / 2 : 0;
  jump(pageScroller(), scrollX + sideways, scrollY + (rect.top + rect.bottom) / 2 - innerHeight * place);
}

/** @template T @param {(moved: Moved) => T} work */
function withScrollRestored(work) {
  const moved = new Map([[pageScroller(), [0, 0]]]);
  const result = work(moved);
  for (const [scroller, [left, top]] of moved) jump(scroller, left, top);
  return result;
}

/** @param {Element} hit @param {AnyElement} control */
function activates(hit, control) {
  if (isWithin(hit, control) || hit.closest("label")?.control === control) return true;
  return Boolean(control.href) && hit.closest("a")?.href === control.href;
}

/** @param {HTMLElement} control @param {DOMRect} rect */
function tryClicks(control, rect) {
  let landed = 0;
  /** @type {Element | null} */
  let blocker = null;
  for (const [across, down] of CLICK_POINTS) {
    const hit = elementAt(rect.left + rect.width * across, rect.top + rect.height * down);
    if (hit && activates(hit, control)) landed++;
    else blocker ??= hit;
    if (landed === ENOUGH_CLICKS) break;
  }
  return { landed, blocker };
}

/** @param {Element} control @param {number[]} clip measured from the control's corner */
function clickableRect(control, clip) {
  const rects = [...control.getClientRects(), ...childrenOf(control).map((child) => child.getBoundingClientRect())];
  const inline = getComputedStyle(control).display === "inline";
  const rect =
    inline || !rects[0]?.height
      ? rects.reduce((a, b) => (b.width * b.height > a.width * a.height ? b : a), new DOMRect())
      : rects[0];
  const whole = control.getBoundingClientRect();
  const shown = clip.map((inset, side) => inset + (side % 2 ? whole.top : whole.left));
  const [left, top, right, bottom] = meet([rect.left, rect.top, rect.right, rect.bottom], shown);
  const height = Math.min(bottom - top, innerHeight * 0.6);
  return new DOMRect(left, (top + bottom - height) / 2, right - left, height);
}

/**
 * For each control: null if clicks land, else [how many of five did, the index of what took them].
 * @param {[index: number, clip: number[]][]} controls
 */
export const clicks = (controls) =>
  withScrollRestored((moved) =>
    controls.map(([index, clip]) => {
      const control = latest.elements[index];
      const rectOf = () => clickableRect(control, clip);
      if (rectOf().width < 2 || rectOf().height < 2) return null; // only its pseudo-element has a size
      let best = tryClicks(control, rectOf());
      for (const place of SCREEN_PLACES) {
        if (best.landed === ENOUGH_CLICKS) break;
        bringIntoView(control, rectOf, place, moved);
        const attempt = tryClicks(control, rectOf());
        if (attempt.landed > best.landed || !best.blocker || place === 0.5)
          best = { ...attempt, landed: Math.max(attempt.landed, best.landed) };
      }
      return best.landed === ENOUGH_CLICKS
        ? null
        : [best.landed, control.closest("[inert]") ? index : nearestIndex(best.blocker)];
    }),
  );

/** @param {CSSStyleDeclaration} style */
const isOpaque = (style) =>
  style.backgroundImage !== "none" || style.backdropFilter !== "none" || hex(style.backgroundColor).slice(7) !== "00";

/** @param {Element} element */
const hasOpaquePseudo = (element) =>
  ["::before", "::after"].some((name) => {
    const style = getComputedStyle(element, name);
    return style.content !== "none" && style.position !== "static" && isOpaque(style);
  });

/**
 * An ancestor's background lies under its content, unless a negative `z-index` sinks that content.
 * @param {Element} other @param {Element} element
 */
function holdsUp(other, element) {
  if (!isWithin(element, other)) return false;
  if (other === document.body || other === document.documentElement) return true;
  for (let part = element; part !== other; part = drawnParent(part) ?? other)
    if (+getComputedStyle(part).zIndex < 0) return false;
  return true;
}

/** Null if nothing is, and undefined if the element is not at that point. @param {Element} element @param {DOMRect} point */
function paintedOver(element, { x, y }) {
  const stack = rootOf(element).elementsFromPoint(x, y);
  const depth = stack.findIndex(
    (other) => other === element || (!element.checkVisibility() && isWithin(element, other)),
  );
  if (depth < 0) return undefined;
  /** @param {Element} other */
  const isSolid = (other) =>
    OPAQUE.has(other.localName) || other.localName === "img" || other.shadowRoot || isOpaque(getComputedStyle(other));
  /** @param {Element} other */
  const paints = (other) =>
    other.checkVisibility({ opacityProperty: true }) &&
    (hasOpaquePseudo(other) || (!holdsUp(other, element) && isSolid(other)));
  return stack.slice(0, depth).find(paints) ?? null;
}

/**
 * For each word: [what is over it in the screenshot, what is over it wherever a user scrolls].
 * @param {[index: number, x: number, y: number][]} points
 */
export function covers(points) {
  const undo = adoptEverywhere("@layer visionqa{*,*::before,*::after{pointer-events:auto!important}}");
  const found = withScrollRestored((moved) =>
    points.map(([index, x, y]) => {
      const element = latest.elements[index];
      jump(pageScroller(), 0, 0);
      const start = element.getBoundingClientRect();
      const [dx, dy] = [x - latest.origin.x - start.left, y - start.top];
      const rectOf = () =>
        new DOMRect(element.getBoundingClientRect().left + dx, element.getBoundingClientRect().top + dy, 0, 0);
      const now = paintedOver(element, rectOf());
      /** @type {Element | undefined} */
      let always;
      for (const place of SCREEN_PLACES) {
        bringIntoView(element, rectOf, place, moved);
        const cover = paintedOver(element, rectOf());
        if (cover === null || now === null) return [nearestIndex(now), -1];
        always ??= cover;
      }
      return [nearestIndex(now ?? always), nearestIndex(always)];
    }),
  );
  undo();
  return found;
}
