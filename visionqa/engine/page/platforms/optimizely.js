// Optimizely Web Experimentation: `optimizely.get` and `optimizely.push`, as in a project with no experiments.
import { cancel, schedule } from "../clock/timers.js";
import { asPage } from "../core/patch.js";
import { enter, GuardedObserver } from "../experiment/authorship.js";
import { answerIfOwn } from "../experiment/running.js";
import { reportIfGoal } from "../experiment/tracking.js";
import { globals, jQuery } from "./common.js";

/** @import { Foreign } from "./common.js" */

const POLL_MS = 20;
const PAST_EVENTS = ["initialized", "originsSynced", "activated"];

/**
 * What follows from the promise is the variation's doing, so that its flicker is timed and its undoing is seen.
 * @param {(resolve: (value?: unknown) => void) => void} wait
 */
const ownPromise = (wait) =>
  new Promise(wait).then((value) => {
    enter();
    return value;
  });

const utils = {
  Promise,
  /** @param {string} selector */
  waitForElement: (selector) => ownPromise((resolve) => utils.observeSelector(selector, resolve, { once: true })),
  /** @param {() => unknown} condition */
  waitUntil: (condition) =>
    ownPromise((resolve) => {
      if (condition()) return resolve();
      const stop = utils.poll(() => {
        if (!condition()) return;
        stop();
        resolve();
      });
    }),
  /** @param {string} selector @param {(element: Element) => void} callback @param {Foreign} options */
  observeSelector(selector, callback, options) {
    const { timeout, once, onTimeout } = options ?? {};
    const known = new WeakSet();
    let [matched, stopped] = [false, false];
    const look = () => {
      for (const element of asPage(document, "querySelectorAll", selector)) {
        if (stopped || known.has(element)) continue;
        known.add(element);
        matched = true;
        if (once) stop();
        callback(element);
      }
    };
    const observer = new GuardedObserver(look);
    const stop = () => {
      stopped = true;
      observer.disconnect();
    };
    observer.observe(document, { childList: true, subtree: true, attributes: true });
    queueMicrotask(look); // the callback may use the function that we have yet to return
    if (timeout) {
      schedule(() => {
        if (matched || stopped) return;
        stop();
        onTimeout?.();
      }, timeout);
    }
    return stop;
  },
  /** @param {() => void} callback */
  poll(callback, delay = POLL_MS) {
    const id = schedule(callback, delay, [], true);
    return () => cancel(id);
  },
  /** @param {(url: string) => void} callback */
  onUrlChange(callback) {
    const tell = () => callback(location.href);
    if (!navigation) {
      // WebKit has no event for it.
      let last = location.href;
      const id = schedule(() => last !== (last = location.href) && tell(), POLL_MS, [], true);
      return () => cancel(id);
    }
    asPage(navigation, "addEventListener", "currententrychange", tell);
    return () => asPage(navigation, "removeEventListener", "currententrychange", tell);
  },
};

/** @type {Record<string, unknown>} */
const modules = {
  utils,
  state: {
    getActiveExperimentIds: () => [],
    getCampaignStates: () => ({}),
    getCampaignStateLists: () => ({}),
    getExperimentStates: () => ({}),
    getPageStates: () => ({}),
    getVariationMap: () => ({}),
    getDecisionObject: () => null,
    getDecisionString: () => null,
    getRedirectInfo: () => null,
    isGlobalHoldback: () => false,
  },
  data: { audiences: {}, campaigns: {}, events: {}, experiments: {}, pages: {}, variations: {} },
  visitor: { custom: {}, location: {}, first_session: true },
  visitor_id: { randomId: "visionqa" },
  behavior: { query: () => [] },
};

export function imitateOptimizely() {
  globals.optimizely = {
    initialized: true,
    /** @param {string} name */
    get: (name) => (name === "jquery" ? (globals.jQuery ?? jQuery()) : modules[name]),
    /** @param {Foreign} command */
    push(command) {
      reportIfGoal(command);
      const { type, filter, handler } = command ?? {};
      if (type === "addListener" && PAST_EVENTS.includes(filter?.name))
        answerIfOwn(handler, { type: "lifecycle", name: filter.name });
    },
  };
}
