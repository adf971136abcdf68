// Finds the game in a frame, reads its text, and keeps the browser's own reactions to input out of the picture.
import { isText, rootOf } from "../core/dom.js";
import { listensFor, PRESSES } from "../core/listeners.js";
import { viewportOwner } from "../core/scrolling.js";
import { sheetOf } from "../core/sheets.js";
import { all, boxOf, inView, isShown, roots } from "./roots.js";
import { sounds } from "./sound.js";
import { stirs } from "./stirs.js";
import { canvasLines, MOST_LINES } from "./writing.js";

/** @import { AnyElement } from "../core/dom.js" */

const MOST_CELLS = 400;
const PRESSABLE =
  "a[href],button,summary,[role=button],[onclick],input[type=button],input[type=submit],input[type=image]";
/** @type {[RegExp, string][]} what to type into a field, by what it says of itself */
const ANSWERS = [
  [/name|nick|player/i, "Tester"],
  [/guess|answer|number/i, "5"],
];

/** @param {HTMLElement} element */
const areaOf = (element) => element.offsetWidth * element.offsetHeight;
/** @param {HTMLElement[]} elements @returns {HTMLElement | undefined} */
const largest = (elements) => elements.filter(isShown).sort((a, b) => areaOf(b) - areaOf(a))[0];

/** @param {Element | null} element */
function floats(element) {
  for (; element; element = element.parentElement) {
    if (
      element.matches("dialog,[role*=dialog],[aria-modal]") ||
      /fixed|absolute/.test(getComputedStyle(element).position)
    )
      return true;
  }
  return false;
}

/** @param {Element} element @param {DOMRect} box */
function isOnTop(element, box) {
  const hit = rootOf(element).elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
  return !hit || element.contains(hit) || hit.contains(element) || getComputedStyle(element).pointerEvents === "none";
}

/** @param {AnyElement} field */
function answerFor(field) {
  if (!field.matches("input[type=text],input[type=number],input:not([type])") || field.value) return "";
  return ANSWERS.find(([sign]) => sign.test(field.outerHTML.replace(/ name=/, "")))?.[1] ?? "";
}

/** @param {Element | null} element */
const isPointed = (element) =>
  Boolean(element) && getComputedStyle(/** @type {Element} */ (element)).cursor === "pointer";

function* pageLines() {
  const told = new Set();
  for (const element of all("body, body *, :host *").slice(0, 5000)) {
    const pointed = isPointed(element);
    const listens = element.onclick || listensFor(element, PRESSES);
    const isHandled = (listens || (pointed && !isPointed(element.parentElement))) && !element.matches("body,canvas");
    const pressable =
      element.matches(PRESSABLE) ||
      Boolean(isHandled && !element.querySelector("canvas") && element.childElementCount < 3);
    const hasText = [...element.childNodes].some((node) => isText(node) && node.data.trim());
    const field = answerFor(element);
    if (!(hasText || pressable || field) || !isShown(element) || element.matches(":disabled")) continue;
    const box = element.getBoundingClientRect();
    const partOfLine = told.has(element.parentElement) && !pressable && (!pointed || element.closest(PRESSABLE));
    if (partOfLine || !box.width || !isOnTop(element, box)) continue;
    told.add(element);
    const unwritten =
      element.ariaLabel ||
      element.title ||
      element.alt ||
      element.querySelector("img")?.alt ||
      element.id ||
      element.getAttribute("class");
    const text = (element.innerText?.trim() || element.value || unwritten || "").toString().slice(0, 300);
    const link = /^(#|javascript:|$)/.test(element.getAttribute("href") ?? "") ? "" : element.getAttribute("href");
    yield { text, box: boxOf(box), pressable: pressable || pointed, field, floats: floats(element), link };
  }
}

/** The squares of a game made of elements: the largest family of siblings of one size. */
function board() {
  const families = new Map();
  for (const element of all("div,td,button,li,span,img,rect,canvas").slice(0, 5000)) {
    const box = element.getBoundingClientRect();
    const squarish = box.width >= 12 && box.width < 2 * box.height && box.height < 2 * box.width;
    if (!squarish || !inView(box) || element.closest("a[href],nav,header,footer") || !isShown(element)) continue;
    const key = `${element.localName} ${Math.round(box.width)} ${Math.round(box.height)}`;
    (families.get(key) ?? families.set(key, []).get(key)).push(boxOf(box));
  }
  const cells = [...families.values()].sort((a, b) => b.length - a.length)[0] ?? [];
  return cells.length >= 4 ? cells.slice(0, MOST_CELLS) : [];
}

function mainCanvas() {
  const canvas = largest(all("canvas"));
  return canvas && areaOf(canvas) >= Math.min(40_000, (innerWidth * innerHeight) / 4) ? canvas : null;
}

export function survey() {
  const canvas = mainCanvas();
  const lines = [...canvasLines(), ...pageLines()].slice(0, MOST_LINES);
  return {
    canvas: canvas && boxOf(canvas.getBoundingClientRect()),
    cells: canvas ? [] : board(),
    lines,
    signs: sounds + stirs,
  };
}

// A focus ring, a selection and a scrolled page all follow input, and none of them is the game's doing.
const quiet = sheetOf(
  "*{outline:none!important;caret-color:transparent!important;-webkit-tap-highlight-color:transparent!important}::selection{background:transparent}",
);

const focusWindow = window.focus.bind(window);

function stopScrolling() {
  /** @param {Element} element */
  const scrolls = (element) => element.scrollHeight > element.clientHeight || element.scrollWidth > element.clientWidth;
  const scrollers = all("*")
    .slice(0, 5000)
    .filter((element) => /auto|scroll/.test(getComputedStyle(element).overflow) && scrolls(element));
  for (const element of [viewportOwner(), ...scrollers]) element.style.setProperty("overflow", "hidden", "important");
}

/**
 * Brings the game into view and gives it the keyboard. A button that kept the focus would be pressed by Space.
 * @param {boolean} takesKeyboard
 */
export function focus(takesKeyboard) {
  for (const root of roots) if (!root.adoptedStyleSheets.includes(quiet)) root.adoptedStyleSheets.push(quiet);
  stopScrolling();
  getSelection()?.removeAllRanges();
  if (!takesKeyboard) return;
  const canvas = mainCanvas();
  canvas?.scrollIntoViewIfNeeded();
  if (!document.hasFocus()) focusWindow();
  const active = /** @type {HTMLElement | null} */ (document.activeElement);
  if (active?.matches(`${PRESSABLE},input,select,textarea`)) active.blur();
  const holder = canvas
    ? /** @type {HTMLElement | null} */ (canvas.closest("[tabindex]"))
    : largest(all("[tabindex]").filter((element) => !element.matches(PRESSABLE)));
  if (document.activeElement === document.body) holder?.focus({ preventScroll: true });
}
