// GrowthBook's script tag: `_growthbook` and `growthbook_queue`, as for a project with no features or experiments.
import { answerIfOwn, scheduleCode } from "../experiment/running.js";
import { globals, ignoring, isLoading } from "./common.js";

const attributes = { id: "visionqa" };

const instance = {
  ready: true,
  isOn: () => false,
  isOff: () => true,
  getFeatureValue: (/** @type {string} */ _key, /** @type {unknown} */ fallback) => fallback,
  evalFeature: () => ({ value: null, on: false, off: true, source: "unknownFeature", ruleId: "" }),
  getAttributes: () => attributes,
  getFeatures: () => ({}),
  getExperiments: () => [],
  getAllResults: () => new Map(),
  subscribe: () => () => {},
  ...ignoring(["logEvent", "setAttributes", "updateAttributes", "setURL", "triggerExperiment"]),
};

/** Only where the page has not loaded the real SDK. What the page queues is kept for that. */
function provideGlobals() {
  globals.dataLayer ??= [];
  globals._growthbook ??= instance;
  globals.growthbook_queue ??= [];
  const queue = globals.growthbook_queue;
  if (!Array.isArray(queue)) return;
  queue.push = (callback) =>
    answerIfOwn(callback, globals._growthbook) ? queue.length : Array.prototype.push.call(queue, callback);
}

/** The SDK runs code whenever its payload arrives, so the script that we hand over waits for the DOM, as this does. */
export function imitateGrowthBook() {
  scheduleCode((run) => {
    function start() {
      provideGlobals();
      run();
    }
    if (isLoading()) addEventListener("DOMContentLoaded", start, { once: true });
    else start();
  });
}
