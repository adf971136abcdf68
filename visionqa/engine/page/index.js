// The runtime's entry. `scripts/bundle` makes of it a function that calls `install`.
import { answer } from "./core/answer.js";
import { watchExperiment } from "./experiment/index.js";
import { measure } from "./measure/index.js";

/** @import { ExperimentSettings } from "./experiment/index.js" */

/** Puts the calls that Python makes on `window.__visionqa`. @param {ExperimentSettings | null} settings */
export function install(settings) {
  if (window !== top || Object.hasOwn(window, "__visionqa")) return;
  const calls = { answer, ...measure(), ...(settings && watchExperiment(settings)) };
  Object.defineProperty(window, "__visionqa", { value: calls });
}
