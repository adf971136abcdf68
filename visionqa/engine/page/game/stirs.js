// A game may answer an input with a change that is too faint or too brief for the pictures.
import { PRESSES } from "../core/listeners.js";

export let stirs = 0;

/** Observers are told before the listener that made the change is over, so `event` is still its own. */
export function countStirs() {
  const isPress = () => event?.isTrusted && [...PRESSES, "keydown", "keyup"].includes(event.type);
  const observer = new MutationObserver(() => isPress() && stirs++);
  observer.observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
}
