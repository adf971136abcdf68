// The states that a page has. Runs after `snapshot`, and names elements by their index in it.

import { timers } from "../clock/timers.js";
import { openRoots } from "../core/dom.js";
import { wrap } from "../core/patch.js";
import { listensToScroll } from "../experiment/authorship.js";
import { matching, styleRules } from "../experiment/rules.js";
import { indexesOf } from "../measure/latest.js";

/** @type {Set<string>} */
const askedMedia = new Set();

export function watchMedia() {
  wrap(window, "matchMedia", (_, run, [media]) => {
    askedMedia.add(String(media));
    return run();
  });
}

/** @param {CSSStyleSheet} sheet */
function rulesOf(sheet) {
  try {
    return [...styleRules(sheet.cssRules)];
  } catch {
    return null; // another site's cannot be read
  }
}

export function survey() {
  const sheets = openRoots().flatMap((root) => [...root.styleSheets, ...root.adoptedStyleSheets].map(rulesOf));
  const rules = sheets.flatMap((found) => found ?? []);
  const selectors = rules
    .filter((rule) => rule.active && rule.selector.includes(":hover"))
    .map((rule) => rule.selector);
  const pointed = selectors.flatMap((list) => list.split(/,(?![^(]*\))/)).filter((one) => one.includes(":hover"));
  const schemes = `${getComputedStyle(document.documentElement).colorScheme} ${document.querySelector("meta[name=color-scheme]")?.getAttribute("content")}`;
  return {
    media: [...new Set([...askedMedia, ...rules.flatMap((rule) => rule.media)])],
    has_foreign_styles: sheets.includes(null),
    has_both_schemes: schemes.includes("dark") && schemes.includes("light"),
    hoverable: indexesOf(new Set([...new Set(pointed.map((one) => one.split(":hover")[0]))].flatMap(matching))),
    watches_scrolling: listensToScroll || Boolean(window.onscroll),
    counts_time: [...timers.values()].some((timer) => timer.own),
  };
}
