// Hides cookie dialogs. They are never answered, so that no tracking starts and both arms stay alike.
import { CONTROLS, descendants, drawnText, hostOf, is, query, rootOf } from "../core/dom.js";
import { INPUTS, listensFor } from "../core/listeners.js";
import { watched } from "../core/watched.js";
import { mutationCount } from "./authorship.js";

const CONSENT_NAME =
  /cookie|consent|gdpr|onetrust|didomi|usercentrics|sp_message|qc-cmp|truste|iubenda|osano|klaro|cmpbox/i;
const CONSENT_TEXT =
  /cookie|consent|gdpr|we value your privacy|datenschutz|einwillig|traceurs|galletas|kakor|eväste|ciasteczk|çerez|куки|クッキー|쿠키/i;
const ANSWER =
  /accept|agree|allow|reject|decline|deny|got it|\bok(ay)?\b|understand|manage|prefer|setting|necessary|essential|close|dismiss|akzept|zustimm|ablehn|einverst|acept|aceit|accett|refus|rechaz|akkoord|godk|hyväks|zgad|kabul|приня|同意|동의|×/i;
const LONGEST_CONSENT_TEXT = 4000;

/** @type {Set<HTMLElement>} */
export const hiddenConsent = new Set();
/** @param {HTMLElement} element */
const floats = (element) => /fixed|sticky/.test(getComputedStyle(element).position) || element.matches("dialog[open]");

/** @param {HTMLElement} element */
function isConsentDialog(element) {
  if (element.matches("html,body,header,nav,main") || watched.made.has(element)) return false;
  const parts = descendants(element);
  const host = hostOf(element.getRootNode());
  const names = [element, host ?? element, ...parts.filter((part) => part.localName === "iframe")]
    .map((part) => ["id", "class", "aria-label", "title"].map((name) => part.getAttribute(name)).join(" "))
    .join(" ");
  if (parts.some((part) => part.localName === "iframe")) return CONSENT_NAME.test(names);
  const text = drawnText(element);
  if (
    text.length > LONGEST_CONSENT_TEXT ||
    parts.some((part) => part.matches("main,nav,h1") && !CONSENT_TEXT.test(drawnText(part)))
  )
    return false;
  const answers = parts.filter((part) => part.matches(CONTROLS) || listensFor(part, INPUTS));
  const canAnswer = answers.some((part) =>
    ANSWER.test(`${drawnText(part)} ${part.value ?? ""} ${part.ariaLabel ?? ""}`),
  );
  return (CONSENT_TEXT.test(text) && canAnswer) || (CONSENT_NAME.test(names) && answers.length > 0);
}

/** @param {HTMLElement} element */
function isBackdrop(element) {
  const { width, height } = element.getBoundingClientRect();
  const onTop = rootOf(element).elementFromPoint(2, 2) === element;
  return (
    onTop && width >= innerWidth - 20 && height >= innerHeight - 20 && !drawnText(element) && !watched.made.has(element)
  );
}

function unlockScrolling() {
  for (const element of [document.documentElement, document.body]) {
    const isLocked = () =>
      getComputedStyle(element).overflowY === "hidden" || getComputedStyle(element).position === "fixed";
    if (!isLocked() || watched.edited.has(element)) continue;
    for (const property of ["overflow", "overflow-y", "position"]) element.style.removeProperty(property);
    for (const name of [...element.classList]) {
      if (!isLocked()) break;
      element.classList.remove(name);
      if (isLocked()) element.classList.add(name);
    }
  }
}

/** @param {HTMLElement} element */
function hideConsent(element) {
  if (is(element, "dialog") && element.open) element.close();
  element.style.setProperty("display", "none", "important");
  hiddenConsent.add(element);
}

let consentCheckedAtMutation = -1;
export function hideConsentDialogs() {
  if (consentCheckedAtMutation === mutationCount) return;
  consentCheckedAtMutation = mutationCount;
  const floating = descendants().filter((element) => element.checkVisibility() && floats(element));
  const dialogs = floating.filter(isConsentDialog);
  if (!dialogs.length) return;
  dialogs.forEach(hideConsent);
  floating.filter(isBackdrop).forEach(hideConsent);
  for (const element of query("body > [inert]")) if (!watched.edited.has(element)) element.inert = false;
  unlockScrolling();
}
