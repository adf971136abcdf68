// What code written for a testing platform expects to find, so that it runs here unchanged.
import { imitateAbTasty } from "./abtasty.js";
import { provideJQuery } from "./common.js";
import { imitateConvert } from "./convert.js";
import { imitateGrowthBook } from "./growthbook.js";
import { imitateOptimizely } from "./optimizely.js";
import { imitateVwo } from "./vwo.js";

const PLATFORMS = {
  abtasty: imitateAbTasty,
  convert: imitateConvert,
  growthbook: imitateGrowthBook,
  optimizely: imitateOptimizely,
  vwo: imitateVwo,
};

/** Gives the page a platform's globals and timing. @param {keyof typeof PLATFORMS} name @param {() => unknown} loadJQuery */
export function imitatePlatform(name, loadJQuery) {
  provideJQuery(loadJQuery);
  PLATFORMS[name]();
}
