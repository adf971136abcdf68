// Optimizely Web Experimentation: `optimizely.get` and `optimizely.push`, as in a project with no experiments.
const POLL_MS = 20;
const PAST_EVENTS = ["initialized", "originsSynced", "activated"];

scheduleCode((run) => run());

/** What follows from the promise is the variation's doing, so that its flicker is timed and its undoing is seen. */
const ownPromise = (wait) =>
  new Promise(wait).then((value) => {
    window.__visionqa?.enter();
    return value;
  });

const utils = {
  Promise,
  waitForElement: (selector) => ownPromise((resolve) => utils.observeSelector(selector, resolve, { once: true })),
  waitUntil: (condition) =>
    ownPromise((resolve) => {
      if (condition()) return resolve();
      const stop = utils.poll(() => {
        if (!condition()) return;
        stop();
        resolve();
      });
    }),
  observeSelector(selector, callback, options) {
    const { timeout, once, onTimeout } = options ?? {};
    const known = new WeakSet();
    let [matched, stopped] = [false, false];
    const look = () => {
      for (const element of document.querySelectorAll(selector)) {
        if (stopped || known.has(element)) continue;
        known.add(element);
        matched = true;
        if (once) stop();
        callback(element);
      }
    };
    const observer = new MutationObserver(look);
    const stop = () => {
      stopped = true;
      observer.disconnect();
    };
    observer.observe(document, { childList: true, subtree: true, attributes: true });
    queueMicrotask(look); // the callback may use the function that we have yet to return
    if (timeout) {
      setTimeout(() => {
        if (matched || stopped) return;
        stop();
        onTimeout?.();
      }, timeout);
    }
    return stop;
  },
  poll(callback, delay = POLL_MS) {
    const id = setInterval(callback, delay);
    return () => clearInterval(id);
  },
  onUrlChange(callback) {
    const tell = () => callback(location.href);
    navigation.addEventListener("currententrychange", tell);
    return () => navigation.removeEventListener("currententrychange", tell);
  },
};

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

window.optimizely = {
  initialized: true,
  get: (name) => (name === "jquery" ? (window.jQuery ?? jQuery()) : modules[name]),
  push(command) {
    const { type, filter, handler } = command ?? {};
    if (type === "addListener" && PAST_EVENTS.includes(filter?.name)) answer(handler, { type: "lifecycle", name: filter.name });
  },
};
