import { openRoots } from "./dom.js";

export const PSEUDO_ELEMENTS = /::[\w-]+(\([^)]*\))?|:(before|after|first-letter|first-line)(?![\w-])/g;

/** A rule of any kind. @typedef {CSSRule & { cssRules?: CSSRuleList, style?: CSSStyleDeclaration }} AnyRule */

/** @param {string} css */
export function sheetOf(css) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  return sheet;
}

/**
 * Adopted sheets work under any Content-Security-Policy. Returns a function that takes the sheet away.
 * @param {CSSStyleSheet} sheet @param {DocumentOrShadowRoot[]} roots
 */
export function adopt(sheet, roots = [document]) {
  for (const root of roots) root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
  return () => {
    for (const root of roots) root.adoptedStyleSheets = root.adoptedStyleSheets.filter((other) => other !== sheet);
  };
}

/** @param {string} css */
export const adoptEverywhere = (css) => adopt(sheetOf(css), openRoots());

/** A selector in which `parts` match anything. @param {string} selector @param {RegExp} parts */
export const without = (selector, parts) => selector.replace(parts, ":where(*)").replaceAll(":not(:where(*))", "");
