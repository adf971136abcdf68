// The runtime's entry. `scripts/bundle` makes of it a function that calls `install`.
import { controls } from "./controls/index.js";
import { answer } from "./core/answer.js";
import { watchListeners } from "./core/listeners.js";
import { watchCrawl } from "./crawl/index.js";
import { watchExperiment } from "./experiment/index.js";
import { watchGame } from "./game/index.js";
import { framed } from "./measure/framed.js";
import { measure } from "./measure/index.js";

/**
 * @import { ExperimentSettings } from "./experiment/index.js"
 * @typedef {(ExperimentSettings & { task?: "experiment" }) | { task: "crawl" } | { task: "game", date: number }} Settings
 */

/** @param {Settings | null} settings */
function callsFor(settings) {
  if (settings?.task === "game") return watchGame(settings.date);
  const anywhere = { ...measure(), ...controls };
  if (!settings) return anywhere;
  return { ...anywhere, ...(settings.task === "crawl" ? watchCrawl() : watchExperiment(settings)) };
}

/** Puts the calls that Python makes on `window.__visionqa`. Only a game has them all in its frames. @param {Settings | null} settings */
export function install(settings) {
  const isEmbedded = window !== top && settings?.task !== "game";
  if (isEmbedded) watchListeners();
  Object.defineProperty(window, "__visionqa", { value: { answer, ...(isEmbedded ? { framed } : callsFor(settings)) } });
}
