import { takeOverChance } from "../clock/chance.js";
import { watched } from "../core/watched.js";
import { imitatePlatform } from "../platforms/index.js";
import { watchTries } from "../tries/index.js";
import { beginAfterlife, doubled, keepQuietOnLeaving, outlivesRoute } from "./afterlife.js";
import { advanceUntilGrown, arrival, hasGrown, progress, shows } from "./arrival.js";
import { watchAuthorship } from "./authorship.js";
import { ancestry, claimedInSkeleton, claimedKeys, isWithinClaimed, onScreen } from "./claims.js";
import { painted, watchPainting } from "./flicker.js";
import { hideAutomation, liveVariations } from "./live_tests.js";
import { scrollTo, tidy, watchReveals } from "./reveal.js";
import { run } from "./running.js";
import { reportPushes } from "./tracking.js";
import { applyCss, atStart, execution, replaceCss, supports } from "./variation.js";
import { advance, freeze, pause, resume, runOwnTimeouts, takeOverClock, thaw } from "./winding.js";
import { watchWorkers } from "./workers.js";

/** @typedef {{ date: number, early: boolean, seed: number, forPreview?: boolean }} ExperimentSettings */

/** Must run before the page's own scripts. Returns the calls that need it. @param {ExperimentSettings} settings */
export function watchExperiment({ date, early, seed, forPreview }) {
  Object.assign(watched, { isExperiment: true, early });
  watchAuthorship();
  takeOverChance(seed);
  takeOverClock(date);
  watchReveals();
  watchWorkers();
  if (early) watchPainting();
  if (forPreview) hideAutomation();
  window.addEventListener("beforeunload", reportPushes);
  keepQuietOnLeaving();
  return {
    ...watchTries(),
    ...{ arrival, hasGrown, progress, scrollTo, shows, tidy },
    ...{ applyCss, atStart, imitatePlatform, replaceCss, run, supports },
    ...{ advance, advanceUntilGrown, freeze, pause, resume, runOwnTimeouts, thaw },
    ...{ claimedInSkeleton, claimedKeys, execution, liveVariations, painted, reportPushes },
    ...{ ancestry, isWithinClaimed, onScreen },
    ...{ beginAfterlife, doubled, outlivesRoute },
  };
}
