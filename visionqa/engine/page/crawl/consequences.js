// Traces an error back to the failed request that led to it: through promises, a request's handlers and timers.
import { wrap } from "../core/patch.js";

/** @import { Timer } from "../clock/timers.js" */

// Long enough for the browser to report a rejection, and for a framework to draw.
const ECHO_MS = 25;

let failed = "";
/** @type {WeakMap<Timer, string>} */
const causes = new WeakMap();
let fading = 0;
let isUnrelated = false;

/** @param {string} url */
function echo(url) {
  failed = url;
  clearTimeout(fading);
  fading = setTimeout(() => setTimeout(() => (failed = ""), ECHO_MS));
}

/** @param {Timer} timer */
export const inherit = (timer) => void causes.set(timer, isUnrelated ? "" : failed);

/** What runs from now on follows from whatever set this timer. @param {Timer} timer */
export function resume(timer) {
  const cause = causes.get(timer);
  if (cause) return echo(cause);
  isUnrelated = true;
  queueMicrotask(() => (isUnrelated = false));
}

/** @param {unknown} address */
const whole = (address) =>
  URL.parse(address instanceof Request ? address.url : String(address), document.baseURI)?.href.split("#")[0] ?? "";

export function traceConsequences() {
  wrap(window, "fetch", (_, run, [address]) =>
    run().catch((/** @type {unknown} */ error) => {
      echo(whole(address));
      throw error;
    }),
  );
  wrap(XMLHttpRequest.prototype, "open", (request, run, [, address]) => {
    const note = () => request.readyState === 4 && !request.status && echo(whole(address));
    request.addEventListener("readystatechange", note, true);
    return run();
  });
  for (const type of ["error", "unhandledrejection"])
    window.addEventListener(type, () => window.__visionqaPush?.(`follows\n${isUnrelated ? "" : failed}`));
}
