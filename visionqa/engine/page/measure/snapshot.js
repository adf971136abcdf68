// Describes every element: its place, style, words and role.
import { CONTROLS, drawnChildren, hostOf, isRendered, ownText } from "../core/dom.js";
import { INPUTS, listensFor } from "../core/listeners.js";
import { isScrollable, isScrollHeld, jump, pageScroller, viewportOwner } from "../core/scrolling.js";
import { hash } from "../core/text.js";
import { watched } from "../core/watched.js";
import { clipsInside, UNCLIPPED } from "./clips.js";
import { describePicture, describeWords, isDrawing } from "./content.js";
import { edgesOf, NO_CLIP } from "./geometry.js";
import { forgetGlyphs } from "./glyphs.js";
import { attributeHash, keyedElements, keyOf, tagged } from "./identity.js";
import { latest } from "./latest.js";
import { forced, unrolled } from "./steady.js";
import { readStyles } from "./styles.js";
import { forgetMetrics } from "./words.js";

/**
 * @import { AnyElement } from "../core/dom.js"
 * @import { Clips } from "./clips.js"
 * @import { Row } from "./row.js"
 * @import { Styles } from "./styles.js"
 *
 * @typedef {object} Around What an element's ancestors do to it. Clips are kept for each kind of positioning.
 * @property {Clips} flow
 * @property {Clips} absolute
 * @property {Clips} fixed
 * @property {number} opacity
 * @property {number} scale
 * @property {boolean} [concealed]
 * @property {boolean} [blended]
 * @property {boolean} [tilted]
 * @property {boolean} [turned] with its back to the visitor
 *
 * @typedef {{ rows: Row[], limit: number, intern: (styles: Styles) => number }} Table
 */

const OPENERS = ["aria-controls", "data-bs-target", "data-target", "popovertarget", "commandfor"];
const SIZES = ["width", "height", "max-width", "min-height"];

/** @param {HTMLElement} element */
function hasHandler(element) {
  if (watched.isExperiment && listensFor(element, INPUTS)) return true;
  if (element.onclick || element.onsubmit || element.onchange || element.oninput || element.onmousedown) return true;
  const key = Object.keys(element).find((name) => /^__react(Props|EventHandlers|InternalInstance)/.test(name));
  const kept = key && Reflect.get(element, key); // each major version of React keeps an element's props elsewhere
  const props = kept?._currentElement?.props ?? kept?.memoizedProps ?? kept;
  return Boolean(props?.onClick || props?.onMouseDown || props?.onSubmit || props?.onChange);
}

/** What holds of an element whether or not it is laid out. @param {HTMLElement} element @param {number} parent */
function identify(element, parent) {
  const attributes = forced.get(element)?.attributes ?? attributeHash(element);
  /** @type {Row} */
  const row = { parent, tag: element.localName, key: keyOf(element), attributes };
  const [id, host, text] = [element.getAttribute("id"), hostOf(element.getRootNode()), ownText(element)];
  if (id) row.id = id;
  if (element.classList.length) row.classes = [...element.classList];
  if (element.assignedSlot) row.dom_parent = latest.indexes.get(element.parentElement);
  if (host) row.host = latest.indexes.get(host);
  if (!tagged.has(element)) row.fresh = true;
  if (watched.made.has(element)) row.made = true;
  if (watched.edited.has(element)) row.edited = true;
  if ((row.made || row.edited) && element.style?.length) row.inline = [...element.style];
  if (watched.seenOnScroll.has(element)) row.seen_on_scroll = true;
  if (watched.ownHandlers.has(element)) row.own_handler = true;
  if (hasHandler(element)) row.handler = true;
  if (text) row.text = text;
  const label = element.getAttribute("aria-label") || element.getAttribute("alt") || element.getAttribute("title");
  if (label) row.label = label;
  const role = element.ariaModal === "true" || row.tag === "dialog" ? "dialog" : element.getAttribute("role");
  if (role) row.role = role;
  if (row.tag === "a") row.href = element.getAttribute("href") ?? undefined;
  describeUse(element, row);
  return row;
}

/** @param {AnyElement} element @param {Row} row */
function describeUse(element, row) {
  if (row.tag === "select" || row.tag === "textarea") row.input_type = row.tag;
  if (row.tag === "input" && !/^(submit|button|reset|image)$/.test(element.type ?? "")) row.input_type = element.type;
  const target = OPENERS.map((name) => element.getAttribute(name)).find(Boolean) ?? row.href?.match(/^#.+/)?.[0];
  if (target) row.opens = target.replace(/^#?/, "#");
}

/**
 * Returns what lies around the element's children, or null if it is not laid out.
 * @param {AnyElement} element @param {number} index @param {Around} around @param {Table} table @returns {Around | null}
 */
function place(element, index, around, table) {
  const style = getComputedStyle(element);
  if (!element.checkVisibility() && style.display !== "contents") return null;
  const row = table.rows[index];
  const specified = element.computedStyleMap();
  const styles = readStyles(element, style, specified);
  const rect = element.getBoundingClientRect();
  const position = style.position;
  let own = position === "absolute" ? around.absolute : around.flow;
  if (position === "fixed") own = { ...around.fixed, layer: around.fixed === UNCLIPPED ? index : around.fixed.layer };
  const opacity = around.opacity * +styles.opacity;
  const matrix = styles.transform === "none" ? null : new DOMMatrix(styles.transform);
  const turned = (matrix !== null && matrix.m33 < 0) !== Boolean(around.turned);
  const concealed =
    around.concealed ||
    (turned && style.backfaceVisibility === "hidden") ||
    /^inset\((50|100)%/.test(styles["clip-path"]) ||
    (position !== "static" && /^rect\(([01]px,? ?){4}\)$/.test(style.clip));
  const intoText =
    styles["background-clip"]?.includes("text") ||
    (styles["-webkit-text-fill-color"].length > 7 && style.backgroundClip.includes("text"));
  const blended =
    around.blended ||
    intoText ||
    styles["mix-blend-mode"] !== "normal" ||
    /invert|bright|contrast|opacity|blur|hue|gray|sepia/.test(styles.filter);
  const scale = around.scale * (matrix ? Math.hypot(matrix.c, matrix.d) : 1) * (parseFloat(styles.scale) || 1);
  const tilted =
    around.tilted ||
    Math.abs(matrix?.b ?? 0) > 0.02 ||
    styles.rotate !== "none" ||
    style.writingMode !== "horizontal-tb";
  if (intoText) latest.paintedIntoText.push(element);

  row.style = table.intern(styles);
  row.sizing = hash(SIZES.map((name) => specified.get(name)).join());
  row.box = edgesOf(rect);
  row.visible = style.visibility === "visible" && !concealed;
  if (concealed) row.concealed = true;
  if (opacity < 1) row.opacity = opacity;
  if (blended) row.blended = true;
  if (tilted) row.tilted = true;
  const zoomed = scale * (element.currentCSSZoom ?? 1); // which WebKit lacks
  if (zoomed !== 1) row.scale = zoomed;
  const flow = clipsInside(element, styles, rect, index, own);
  const { clip, window, clipper, scroller } = row.text ? flow : own; // an element clips its own words too
  if (window !== NO_CLIP) Object.assign(row, { clip, window, clipper, scroller });
  if (own.layer >= 0) row.layer = own.layer;
  if (element.matches(CONTROLS) || (row.handler && styles.cursor === "pointer")) {
    row.control = true;
    if (element.form && /^(submit|image)$/.test(element.type ?? "")) row.submits = true;
    if (element.matches(":disabled,.disabled,[aria-disabled=true]")) row.disabled = true;
  }
  if (row.visible) {
    describePicture(element, style, rect, row);
    describeWords(element, style, rect, row);
  }

  const holdsFixed = matrix || styles.filter !== "none" || styles.translate !== "none";
  const absolute = holdsFixed || position !== "static" ? flow : around.absolute;
  const looks = {
    opacity,
    concealed,
    blended,
    scale,
    tilted,
    turned: turned && style.transformStyle === "preserve-3d",
  };
  return { flow, absolute, fixed: holdsFixed ? flow : around.fixed, ...looks };
}

/** @param {HTMLElement} element @param {number} parent @param {Around | null} around @param {Table} table */
function describe(element, parent, around, table) {
  const index = latest.elements.push(element) - 1;
  latest.indexes.set(element, index);
  table.rows.push(identify(element, parent));
  const inside = around && place(element, index, around, table);
  for (const child of drawnChildren(element)) {
    if (isRendered(child) && table.rows.length < table.limit) describe(child, index, inside, table);
  }
}

function cancelsScrolling() {
  const how = { bubbles: true, cancelable: true, deltaY: 100 };
  /** @param {string} type */
  const gesture = (type) =>
    type === "wheel"
      ? new WheelEvent(type, how)
      : new TouchEvent(type, { ...how, touches: [new Touch({ identifier: 0, target: document.body })] });
  return [...watched.ownGestures].some((type) => !(unrolled ?? document.body).dispatchEvent(gesture(type)));
}

/** Laying out too many elements is itself what takes minutes, so then nothing else is looked at. @param {number} mostElements */
export function size(mostElements) {
  // A drawing is measured as one.
  const elements = document.getElementsByTagName("*").length - document.querySelectorAll("svg *").length;
  const found = { elements, height: 0, image: "", image_pixels: 0 };
  if (elements > mostElements || !elements) return found;
  for (const { naturalWidth, naturalHeight, currentSrc } of document.getElementsByTagName("img")) {
    const isLarger = naturalWidth * naturalHeight > found.image_pixels && !isDrawing(currentSrc);
    if (isLarger) Object.assign(found, { image: currentSrc.slice(0, 200), image_pixels: naturalWidth * naturalHeight });
  }
  return { ...found, height: pageScroller().scrollHeight };
}

/** @param {{ limit: number }} options */
export function snapshot({ limit }) {
  const scroller = pageScroller();
  // A right-to-left page overflows to the left, where the browser counts from a negative x.
  jump(scroller, -1e6, 0);
  const leftOverflow = Math.round(-scroller.scrollLeft);
  jump(scroller, 0, 0);
  Object.assign(latest, { elements: [], indexes: new Map(), paintedIntoText: [], origin: { x: leftOverflow, y: 0 } });
  forgetMetrics();
  forgetGlyphs();

  /** @type {Styles[]} */
  const styles = [];
  const known = new Map();
  /** @param {Styles} style */
  const intern = (style) => {
    const text = Object.values(style).join("|");
    if (!known.has(text)) known.set(text, styles.push(style) - 1);
    return known.get(text);
  };
  const total = keyedElements().length;
  /** @type {Row[]} */
  const rows = [];
  const around = { flow: UNCLIPPED, absolute: UNCLIPPED, fixed: UNCLIPPED, opacity: 1, scale: 1 };
  describe(document.documentElement, -1, around, { rows, limit, intern });

  const root = getComputedStyle(viewportOwner());
  const [lockedAcross, lockedDown] = [root.overflowX, root.overflowY].map((overflow) =>
    /^(hidden|clip)$/.test(overflow),
  );
  const sideways = lockedAcross ? 0 : scroller.scrollWidth - innerWidth;
  const inner =
    unrolled && isScrollable(getComputedStyle(unrolled).overflowX) ? unrolled.scrollWidth - unrolled.clientWidth : 0;
  return {
    rows,
    styles,
    skipped: total - rows.length,
    url: location.href,
    screen: [leftOverflow, 0, innerWidth, innerHeight],
    width: lockedAcross ? innerWidth + leftOverflow : Math.max(innerWidth, scroller.scrollWidth),
    height: Math.max(innerHeight, scroller.scrollHeight),
    sideways: Math.max(0, sideways, inner),
    scrolled: isScrollHeld,
    scrolls: (Boolean(unrolled) || (!lockedDown && scroller.scrollHeight > innerHeight + 2)) && !cancelsScrolling(),
    main_scroller: latest.indexes.get(unrolled) ?? -1,
  };
}
