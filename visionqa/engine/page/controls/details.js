// What a control, a field or a form says of itself.
import { is } from "../core/dom.js";
import { shadowOf } from "../core/shadows.js";
import { addressOf, asksFirst } from "./links.js";
import { attribute, clean, hintOf, nameOf, veilSecret } from "./names.js";
import { holdsControl } from "./roles.js";

/** @import { AnyElement } from "../core/dom.js" */
/** @import { Part } from "./part.js" */

// Such an id differs on each load.
const GENERATED_ID = /^(.*([:«]r\w+[:»]|_r_\w+_).*|[:«_].*[:»_]|.*(?=[a-f]*\d)(?=\d*[a-f])[\da-f]{6}.*)$/;

/** @param {Part} node @returns {string} */
const wording = (node) => [node.text || node.description, ...node.children.map(wording)].filter(Boolean).join(" ");

/** @param {AnyElement} element @param {Part} node */
function describeInput(element, node) {
  node.input_type = element.localName === "input" ? element.type : element.localName;
  node.password = element.type === "password" || /password$/.test(attribute(element, "autocomplete"));
  node.required = element.required || attribute(element, "aria-required") === "true";
  node.invalid = element.matches(":user-invalid, [aria-invalid=true]");
  node.enabled &&= !element.readOnly;
  node.hint = clean(attribute(element, "autocomplete"));
  if (node.type === "toggle") {
    node.checked = element.checked ?? attribute(element, "aria-checked") === "true";
  } else if (is(element, "select")) {
    const others = [...element.options].filter((option) => option.value && !option.selected && !option.disabled);
    node.options = others.slice(0, 20).map((option) => clean(option.label));
    node.value = element.value ? clean(element.selectedOptions[0].label) : "";
  } else {
    const value = element.value ?? element.textContent;
    node.value = node.password && value ? "•••" : clean(String(value));
    node.options = /^[\d.:TW-]+$/.test(element.min ?? "") ? [String(element.min)] : [];
    veilSecret(element, String(value));
  }
}

/** @param {AnyElement} element @param {Part} node @param {Element | null} main the page's main content */
export function addDetails(element, node, main) {
  const tag = element.localName;
  node.description = nameOf(element);
  if (/^(link|button|heading|column|alert)$/.test(node.type) && !node.children.some(holdsControl)) {
    const inOrder = shadowOf(element) || element.querySelector("slot") ? "" : element.innerText;
    node.text = clean(
      tag === "input" ? element.value || element.type : inOrder || wording({ ...node, description: "" }),
    );
    node.children = [];
  }
  if (/^(field|select|toggle)$/.test(node.type)) describeInput(element, node);
  else if (node.clickable) node.hint = hintOf(element);
  if (node.type === "column") node.text = clean(element.textContent);
  if (node.type === "link") Object.assign(node, { href: addressOf(element), confirms: asksFirst(element) });
  if (node.href && !/^https?:/.test(node.href)) Object.assign(node, { href: "", clickable: false, type: "text" });
  if (node.type === "button") node.submits = Boolean(element.form) && /^(submit|image)$/.test(element.type ?? "");
  if (node.type === "form") {
    node.writes = attribute(element, "method").toLowerCase() === "post";
    const action = attribute(element, "action");
    node.hint = action && URL.canParse(action, element.baseURI) ? new URL(action, element.baseURI).href : "";
  }
  if (node.type === "picture") node.decorative ||= element.matches("img[alt], [role=presentation], [aria-hidden=true]");
  node.shared = node.clickable && main?.compareDocumentPosition(element) === Node.DOCUMENT_POSITION_PRECEDING;
  node.resource_id = clean(attribute(element, "name") || attribute(element, "id").replace(GENERATED_ID, ""));
  node.focused = element.matches(":focus");
}
