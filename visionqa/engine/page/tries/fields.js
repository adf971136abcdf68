// The fields that a visitor would fill in.
import { addDetails } from "../controls/details.js";
import { roleOf } from "../controls/roles.js";
import { descendants, is, isVisible, query } from "../core/dom.js";
import { keyedElements, keyOf } from "../measure/identity.js";
import { keyed } from "./trying.js";

/** @import { AnyElement } from "../core/dom.js" */
/** @import { Part } from "../controls/part.js" */

const DIGITS = "4242424242424242";
const ENTRIES = "input:not([type=hidden]),select,textarea";
const COMPLAINTS = "[role=alert],[class*=error i],[class*=invalid i],[class*=alert i],[class*=danger i]";

/** Whether the page's own script finds fault with it, in its row. @param {HTMLElement} field @param {Element} holder */
function isFaulted(field, holder) {
  let row = field;
  while (row !== holder && row.parentElement && query(ENTRIES, row.parentElement).length < 2) row = row.parentElement;
  const messages = [row, ...query(COMPLAINTS, row)].filter((one) => one !== holder && one.matches(COMPLAINTS));
  return field.ariaInvalid === "true" || messages.some((one) => isVisible(one) && /\p{L}/u.test(one.innerText));
}

/** Those of a form, or within any other element. @param {number} key */
export function fields(key) {
  const holder = keyed(key);
  if (!holder) return [];
  const members = /** @type {AnyElement[]} */ (keyedElements()).filter((element) => element.form === holder);
  return [...new Set([...descendants(holder), ...members])].flatMap((element) => {
    const type = roleOf(element, true);
    if (!/^(field|select|toggle)$/.test(type) || element.type === "hidden") return [];
    const part = /** @type {Part} */ ({ type, text: "", enabled: !element.matches(":disabled"), children: [] });
    addDetails(element, part, null);
    const shows = [element, ...(element.labels ?? [])].some(isVisible);
    const group = element.type === "radio" ? element.name : "";
    const [name, sends, is_faulted] = [element.name ?? "", String(element.value ?? ""), isFaulted(element, holder)];
    return [{ part, key: keyOf(element), name, sends, shows, group, is_faulted }];
  });
}

/** The text, or the nearest to it that the field's own rules accept, or its own. @param {{ key: number, text: string }} wanted */
export function acceptable({ key, text }) {
  const field = keyed(key);
  if (!field || !is(field, "input")) return text;
  const copy = /** @type {HTMLInputElement} */ (field.cloneNode());
  const example = field.placeholder.replace(/^(e\.g\.?|ex\.)\s*/i, "");
  const hints = [field.title, ...[...(field.labels ?? [])].map((label) => label.innerText)].join(" ");
  const examples = hints.match(/[^\s(,]*\d[^\s),]*/g) ?? [];
  const numbers = [...DIGITS].map((_, length) => DIGITS.slice(0, length + 1));
  const fitted = text.padEnd(field.minLength, "x").slice(0, field.maxLength < 0 ? undefined : field.maxLength);
  return (
    [fitted, example, ...examples, field.max, ...numbers, field.value].find((candidate) => {
      copy.value = candidate;
      return copy.value && copy.checkValidity();
    }) ?? text
  );
}
