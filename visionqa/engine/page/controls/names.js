// What an element is called, with the password kept out of all of it.
import { rootOf } from "../core/dom.js";

/** @import { AnyElement } from "../core/dom.js" */

const LONGEST_TEXT = 200;
const STATE =
  /active|current|select|open|show|focus|hover|check|disabled|collapsed|expanded|odd|even|first|last|error|valid|^(is|has|ng)-/;

export const hidden = { secret: "", mask: "" };

/** @param {string | null | undefined} text */
export const clean = (text) =>
  (hidden.secret ? (text ?? "").replaceAll(hidden.secret, hidden.mask) : (text ?? ""))
    .replace(/[\s\0\ue000-\uf8ff]+/g, " ") // icon fonts use the private area
    .trim()
    .slice(0, LONGEST_TEXT)
    .toWellFormed();

/**
 * Screenshots go to the model and into reports, so a mirrored password must not be legible.
 * @param {HTMLElement} element @param {string} text what it shows
 */
export function veilSecret(element, text) {
  if (hidden.secret && text.includes(hidden.secret)) element.style.setProperty("-webkit-text-security", "disc");
}

/** @param {Element} element @param {string} name */
export const attribute = (element, name) => element.getAttribute(name) ?? "";

/** @param {Element} element */
export function shapeOf(element) {
  const name = element.localName === "body" ? "" : [...element.classList].find((word) => !STATE.test(word));
  return element.localName + (name ? "." + name.replace(/\d+/g, "") : "");
}

/** @param {AnyElement} element */
export function nameOf(element) {
  const root = rootOf(element);
  const named = attribute(element, "aria-labelledby")
    .split(" ")
    .map((id) => id && root.getElementById(id)?.textContent);
  const labels = [...(element.labels ?? [])].map((label) =>
    [...label.childNodes]
      .filter((node) => node !== element)
      .map((node) => node.textContent)
      .join(""),
  );
  const written = ["aria-label", "alt", "placeholder", "title"].map((name) => attribute(element, name));
  const drawn = element.localName === "svg" ? element.querySelector("title")?.textContent : "";
  return [named.join(" "), written[0], labels.join(" "), ...written.slice(1), drawn].map(clean).find(Boolean) ?? "";
}

/** @param {Element} element */
export function hintOf(element) {
  const parts = [element, ...[...element.querySelectorAll("i, span, svg, use, img")].slice(0, 4)];
  const names = ["class", "data-icon", "data-action", "data-testid", "data-method", "data-turbo-method", "formaction"];
  const icon = element.querySelector("use, img");
  const source = icon ? (attribute(icon, "href") || attribute(icon, "src")).replace(/^.*\//s, "").slice(0, 60) : "";
  const values = parts.flatMap((part) => names.map((name) => attribute(part, name).split(" ")));
  return clean([...values.flat().filter((word) => !STATE.test(word)), source].join(" "));
}
