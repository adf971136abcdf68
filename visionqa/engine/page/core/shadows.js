// The one patch that learns of shadow roots, closed ones too.
import { wrap } from "./patch.js";

/** @type {WeakMap<Element, ShadowRoot>} */
const attached = new WeakMap();

/** @param {Element} element */
export const shadowOf = (element) => element.shadowRoot ?? attached.get(element);

/** @param {(root: ShadowRoot) => void} [onAttach] */
export function watchShadows(onAttach) {
  wrap(Element.prototype, "attachShadow", (host, run) => {
    const root = run();
    attached.set(host, root);
    onAttach?.(root);
    return root;
  });
}
