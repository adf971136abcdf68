// What a frame's own document shows. `framed` is the only measuring that runs inside frames.
import { CONTROLS, drawnChildren, isRendered, ownText } from "../core/dom.js";
import { squash } from "../core/text.js";
import { latest } from "./latest.js";

const MOST_PARTS = 400;
const PICTURES = "img,svg,video,canvas,iframe,object,embed";

/** @typedef {[text: string, left: number, top: number, right: number, bottom: number]} Shown */

/** @param {HTMLElement} element @param {Shown[]} parts */
function collect(element, parts) {
  const style = getComputedStyle(element);
  if (parts.length >= MOST_PARTS || style.display === "none" || style.opacity === "0") return;
  const box = element.getBoundingClientRect();
  const isPage = element.matches("html,body");
  const isControl = element.matches(CONTROLS) || (element === document.body && element.isContentEditable);
  // What a list or a map keeps out of sight by itself is not the frame's doing, so it counts as one picture.
  const overflows = element.scrollHeight > element.clientHeight + 1 || element.scrollWidth > element.clientWidth + 1;
  const isPicture = element.matches(PICTURES) || (!isPage && style.overflow !== "visible" && overflows);
  const label = isControl ? element.innerText || element.ariaLabel || element.getAttribute("name") || element.id : "";
  const text = isControl ? squash(label || element.localName) : isPicture ? "" : ownText(element);
  const shows = text || isPicture || style.backgroundImage.includes("url(");
  if (shows && style.visibility === "visible" && box.width > 2 && box.height > 2) {
    const [left, top] = [box.left + scrollX, box.top + scrollY];
    parts.push([text.slice(0, 60), left, top, left + box.width, top + box.height]);
  }
  if (isControl || isPicture) return;
  for (const child of drawnChildren(element)) if (isRendered(child)) collect(child, parts);
}

/** A frame's element, in the page that has it. @param {HTMLElement} element */
export const holder = (element) => ({
  index: latest.indexes.get(element) ?? -1,
  scrolls: !/^(no|off|noscroll)$/i.test(element.getAttribute("scrolling") ?? ""),
});

export function framed() {
  /** @type {Shown[]} */
  const parts = [];
  const root = document.documentElement;
  if (root) collect(root, parts);
  const scrolls = [root, document.body].every((one) => !one || !/hidden|clip/.test(getComputedStyle(one).overflowY));
  return { parts, scrolls, width: innerWidth, height: innerHeight };
}
