// Watches what one gesture does. Elements are named by their key, which is the same in every load.
import { clock, frames, timers } from "../clock/timers.js";
import { aimAt } from "../controls/aim.js";
import { CONTROLS, isWithin, query } from "../core/dom.js";
import { wrap } from "../core/patch.js";
import { pageScroller } from "../core/scrolling.js";
import { adoptEverywhere } from "../core/sheets.js";
import { nextFrame, nextTask } from "../core/tasks.js";
import { keepQuiet } from "../experiment/afterlife.js";
import { mutationCount } from "../experiment/authorship.js";
import { scrollTo } from "../experiment/reveal.js";
import { advance, runFrames } from "../experiment/winding.js";
import { keyedElements, keyOf, tagged } from "../measure/identity.js";
import { finishAnimationChains, finishAnimations, mainScroller } from "../measure/steady.js";
import { differences, look } from "./look.js";

/** @import { AnyElement } from "../core/dom.js" */
/** @import { Look } from "./look.js" */

const MOST_QUEUED = 30;
const ANIMATION_MS = 700;
const SETTLING_MS = [50, 350, 600]; // animations by script need a few frames, however far the clock is wound

const heard = {
  calls: new Set(),
  invalid: new Set(),
  clicks: /** @type {Event[]} */ ([]),
  address: "",
  title: "",
  leaves: false,
};
/** @type {{ first: Look, last: Look, top: number }} */
const looks = { first: new Map(), last: new Map(), top: 0 };
/** @type {{ look: Look, mutations: number } | null} the one with which the last try was found to be undone */
let undone = null;
const scroller = () => mainScroller() ?? pageScroller();

/** @param {number} key @returns {AnyElement | undefined} */
export const keyed = (key) => keyedElements().find((element) => keyOf(element) === key);

/** @param {Event} event */
function noteInvalid(event) {
  heard.invalid.add(event.composedPath()[0]);
  event.preventDefault(); // the browser's own bubble would fade in over the page, at a moment of its choosing
}

/** What has an effect that the page does not show. */
function listen() {
  /** @type {[owner: object | undefined, method: string, deed: string][]} */
  const deeds = [
    [window.Clipboard?.prototype, "writeText", "copies text"],
    [Document.prototype, "execCommand", "copies text"],
    [HTMLMediaElement.prototype, "play", "plays"],
    [HTMLMediaElement.prototype, "pause", "pauses"],
    [Storage.prototype, "setItem", "stores data"],
    [Element.prototype, "requestFullscreen", "fills the screen"],
    [Element.prototype, "scrollIntoView", "scrolls"],
    [HTMLElement.prototype, "focus", "moves the focus"],
    [HTMLInputElement.prototype, "showPicker", "opens a picker"],
    [Navigator.prototype, "share", "shares"],
    [window, "scrollTo", "scrolls"],
    [window, "print", "prints"],
    [window, "postMessage", "posts a message"],
  ];
  for (const [owner, method, deed] of deeds)
    wrap(owner, method, (_, run) => {
      heard.calls.add(deed);
      return run();
    });
  window.addEventListener("scroll", () => heard.calls.add("scrolls"), true);
  window.addEventListener("beforeunload", () => (heard.leaves = true));
  window.addEventListener("change", () => heard.calls.add("changes only a hidden value"), true);
  window.addEventListener("click", (event) => heard.clicks.push(event), true);
  window.addEventListener("invalid", noteInvalid, true);
}

export async function beginTries() {
  keepQuiet();
  adoptEverywhere("*{scroll-behavior:auto!important;caret-color:transparent!important}");
  listen();
  // What our scrolling began, such as a queue of fades, must not end during a try.
  await finishAnimationChains();
  for (let round = 0; round < MOST_QUEUED && frames.size; round++) {
    clock.ms += ANIMATION_MS;
    for (const timer of timers.values()) timer.due += ANIMATION_MS;
    runFrames();
    await nextTask();
  }
  return clock.ms;
}

/** The page's timers that are already waiting never fire, so that all that changes from here is the gesture's doing. */
function stopBackground() {
  for (const timer of timers.values()) {
    if (timer.own) continue;
    clearTimeout(timer.real);
    timer.due = Infinity;
  }
}

/** @param {boolean} first whether it is the look that `isAsItWas` compares with */
export async function startWatching(first) {
  stopBackground();
  finishAnimations();
  looks.last = first && undone?.mutations === mutationCount ? undone.look : await look();
  undone = null;
  if (first) Object.assign(looks, { first: looks.last, top: scroller().scrollTop });
  Object.assign(heard, {
    calls: new Set(),
    invalid: new Set(),
    clicks: [],
    address: location.href,
    title: document.title,
    leaves: false,
  });
}

/** Lets the page react, and returns its clock. */
export async function settle() {
  for (const ms of SETTLING_MS) {
    const until = clock.ms + ms;
    for (let round = 0; round < 20 && clock.ms < until; round++) await advance(until);
    finishAnimations();
    await nextFrame();
  }
  return clock.ms;
}

/** @param {Element} element */
const isThePages = (element) => tagged.has(element) && element.matches(CONTROLS);

/** Where the gesture led without a request: a route, a place on the page, or a program that opens `mailto:`. */
function destinations() {
  const followed = heard.clicks
    .filter((event) => !event.defaultPrevented)
    .map((event) => /** @type {Element} */ (event.target));
  // A new button may hand its click to one of the page's, which may do nothing in the control either.
  const isHandedOn = heard.clicks.some(
    ({ isTrusted, target }) => !isTrusted && isThePages(/** @type {Element} */ (target)),
  );
  if (isHandedOn) heard.calls.add("presses one of the page's own controls");
  if (followed.some((target) => target.matches("input[type=file]"))) heard.calls.add("opens a picker");
  const links = followed.flatMap((target) => /** @type {HTMLAnchorElement} */ (target.closest("a[href]")) ?? []);
  if (links.some((link) => link.href.endsWith("#")) && heard.calls.delete("scrolls"))
    heard.calls.add("jumps to the top");
  const outside = links.filter((link) => link.download || !/^(https?|javascript):/.test(link.protocol));
  const [was, now] = [new URL(heard.address), new URL(location.href)];
  const anchored = links.some((link) => link.href === now.href) || was.hash !== now.hash;
  const hasPlace =
    /^#[!/]/.test(now.hash) || query("[id], a[name]").some((one) => `#${one.id || one.name}` === now.hash);
  const moved = was.pathname + was.search !== now.pathname + now.search || (anchored && hasPlace);
  return [...outside.map((link) => String(link.href)), ...(moved ? [now.href] : [])];
}

/** @param {{ pressed: boolean }} options a press also gives the focus, which is no effect of the control's */
export async function effects({ pressed }) {
  if (document.title !== heard.title) heard.calls.add("changes the title");
  const focused = document.activeElement;
  /** @param {HTMLElement} element */
  const isFocusRing = (element) =>
    pressed &&
    focused !== document.body &&
    Boolean(focused && (isWithin(element, focused) || isWithin(focused, element)));
  return {
    ...differences(looks.last, await look(), isFocusRing),
    went: destinations(),
    leaves: heard.leaves,
    calls: [...heard.calls],
    invalid: [...heard.invalid].map(keyOf),
  };
}

export function blur() {
  /** @type {HTMLElement | null} */ (document.activeElement)?.blur();
}

export async function isAsItWas() {
  if (scroller().scrollTop !== looks.top) await scrollTo(looks.top);
  finishAnimations();
  if (location.href.split("#")[0] !== heard.address.split("#")[0]) return false;
  const now = await look();
  const isSame = Object.values(differences(looks.first, now, () => true)).every((parts) => !parts.length);
  undone = isSame ? { look: now, mutations: mutationCount } : null;
  return isSame;
}

/** @param {Element} element */
function placeOf(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { box: [x, y, width, height], scroll: [scrollX, scrollY] };
}

/** Scrolls to it. Null if it is not there, and no point if it is covered. @param {number} key */
export function approach(key) {
  const element = keyed(key);
  const isChosen = element?.type === "radio" && element.checked;
  return element ? { point: aimAt(element), isChosen, ...placeOf(element) } : null;
}

/** @param {number} key */
export function focusOn(key) {
  const element = keyed(key);
  for (const one of element ? [element, ...query(CONTROLS, element)] : []) if (!hasFocus(key)) one.focus();
}

/** Its place, if it has the focus. @param {number} key */
export function hasFocus(key) {
  const element = keyed(key);
  return element?.matches(":focus-within") ? placeOf(element) : null;
}

/** To this far below an element's top, or without one well down the page. @param {{ key: number, px: number }} to */
export async function scrollPast({ key, px }) {
  await scrollTo(0);
  const top = keyed(key)?.getBoundingClientRect().top;
  await scrollTo(top === undefined ? Math.max(innerHeight * 1.2, scroller().scrollHeight / 2) : top + px);
}
