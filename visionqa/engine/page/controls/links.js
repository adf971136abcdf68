// Where links lead, those that are out of sight too.
import { query } from "../core/dom.js";
import { attribute, clean, hintOf, nameOf, shapeOf } from "./names.js";

/** @param {Element} link */
export function addressOf(link) {
  const written = attribute(link, "href");
  const method = attribute(link, "data-method") || attribute(link, "data-turbo-method") || "get";
  if (!link.matches("a[href], area[href]") || method.toLowerCase() !== "get") return "";
  if (link.matches("[hx-post], [hx-put], [hx-patch], [hx-delete], [onclick*='submit()']")) return "";
  if (!written.trim() || !URL.canParse(written, link.baseURI)) return "";
  const url = new URL(written, link.baseURI);
  const onThisPage = url.href.split("#")[0] === link.ownerDocument.URL.split("#")[0];
  const isAnchor = onThisPage && written.includes("#") && !/^#(\/|!.)/.test(url.hash);
  return url.protocol === "javascript:" || isAnchor ? "" : url.href;
}

/** @param {Element} link */
export const asksFirst = (link) =>
  [...link.attributes].some(({ name, value }) => /confirm/i.test(/^(onclick|class)$/.test(name) ? value : name));

/** @param {HTMLElement} element @param {{ inMenu?: boolean }} place @param {object[]} hiddenLinks */
export function noteHiddenLinks(element, place, hiddenLinks) {
  for (const link of [element, ...query("a[href]", element)].slice(0, 500)) {
    const href = addressOf(link);
    if (!href) continue;
    const inMenu = place.inMenu || link.closest("nav, header, [role=menu], [role=navigation]") !== null;
    const shape = [link.parentElement, link].flatMap((part) => (part ? shapeOf(part) : [])).join(">");
    const names = { text: clean(link.textContent), description: nameOf(link), hint: hintOf(link) };
    if (!names.text) names.description ||= query("img, svg, i", link).map(nameOf).find(Boolean) ?? "";
    hiddenLinks.push({ href, shape, inMenu, confirms: asksFirst(link), ...names });
  }
}
