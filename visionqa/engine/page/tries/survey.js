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

/** @typedef {{ terms: string, media: string[], hovered: string[] }} Summary */
/** @type {WeakMap<CSSStyleSheet, Summary>} */
const summaries = new WeakMap();

/** A framework's sheet has thousands of rules, so it is read once for each size of window. @param {CSSStyleSheet} sheet */
function summaryOf(sheet) {
  try {
    const [terms, known] = [`${sheet.cssRules.length} ${innerWidth} ${innerHeight}`, summaries.get(sheet)];
    if (known?.terms === terms) return known;
    const rules = [...styleRules(sheet.cssRules)];
    const hovered = rules
      .filter((rule) => rule.active && rule.selector.includes(":hover"))
      .map((rule) => rule.selector);
    const summary = { terms, media: [...new Set(rules.flatMap((rule) => rule.media))], hovered };
    if (sheet.href) summaries.set(sheet, summary); // scripts rewrite the others
    return summary;
  } catch {
    return null; // another site's cannot be read
  }
}

export function survey() {
  const sheets = openRoots().flatMap((root) => [...root.styleSheets, ...root.adoptedStyleSheets].map(summaryOf));
  const selectors = sheets.flatMap((sheet) => sheet?.hovered ?? []);
  const pointed = selectors.flatMap((list) => list.split(/,(?![^(]*\))/)).filter((one) => one.includes(":hover"));
  const schemes = `${getComputedStyle(document.documentElement).colorScheme} ${document.querySelector("meta[name=color-scheme]")?.getAttribute("content")}`;
  return {
    media: [...new Set([...askedMedia, ...sheets.flatMap((sheet) => sheet?.media ?? [])])],
    has_foreign_styles: sheets.includes(null),
    has_both_schemes: schemes.includes("dark") && schemes.includes("light"),
    hoverable: indexesOf(new Set([...new Set(pointed.map((one) => one.split(":hover")[0]))].flatMap(matching))),
    watches_scrolling: listensToScroll || Boolean(window.onscroll),
    counts_time: [...timers.values()].some((timer) => timer.own),
  };
}
