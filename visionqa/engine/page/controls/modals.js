import { elementAt, isWithin } from "../core/dom.js";
import { shadowOf } from "../core/shadows.js";
import { holdsControl } from "./roles.js";

/** @import { Overlay, Part } from "./part.js" */

const PROBES = [
  [0.1, 0.1],
  [0.9, 0.1],
  [0.5, 0.5],
  [0.1, 0.9],
  [0.9, 0.9],
];

/** @param {Part} node @param {Part} dialog @returns {boolean} */
const hasContentBeside = (node, dialog) =>
  node !== dialog &&
  (Boolean(node.clickable || node.text) || node.children.some((child) => hasContentBeside(child, dialog)));

/**
 * Marks the dialogs of a tree that are modal: those that say so, and those whose backdrop keeps clicks from the page.
 * @param {Overlay[]} dialogs @param {Part} root
 */
export function markModals(dialogs, root) {
  if (!dialogs.length) return;
  const hits = PROBES.map(([x, y]) => elementAt(x * innerWidth, y * innerHeight, shadowOf));
  /** @param {Overlay} dialog */
  const covers = ({ element }) => hits.filter((hit) => isWithin(hit, element)).length >= 3;
  const backdrop = dialogs.some((dialog) => covers(dialog) && !holdsControl(dialog.node));
  for (const dialog of dialogs) {
    const { element, node } = dialog;
    const declared = node.type === "dialog";
    const blocks = covers(dialog) && hasContentBeside(root, node);
    const wrapsAnother = dialogs.some(
      (other) => other !== dialog && other.node.type === "dialog" && isWithin(other.element, element),
    );
    if (declared) {
      const wrapped = dialogs.some((other) => other !== dialog && isWithin(element, other.element) && covers(other));
      node.modal = element.matches(":modal, [aria-modal=true]") || blocks || backdrop || wrapped;
    } else if (blocks && !wrapsAnother && holdsControl(node) && !element.querySelector("main, nav")) {
      Object.assign(node, { type: "dialog", modal: true });
    }
  }
}
