// AB Tasty: the `ABTasty` object, as in an account with no campaigns, and the calls that send its events.
import { scheduleCode } from "../experiment/running.js";
import { reportGoal } from "../experiment/tracking.js";
import { globals, ignoring, isLoading } from "./common.js";

export function imitateAbTasty() {
  scheduleCode((run) => (isLoading() ? document.addEventListener("DOMContentLoaded", run, { once: true }) : run()));

  const accountSettings = {};
  globals.ABTasty = Object.assign(globals.ABTasty ?? {}, {
    started: true,
    consentReady: true,
    accountData: { accountSettings, tests: {} },
    eventState: {},
    results: {},
    visitor: { id: "visionqa" },
    getAccountSettings: () => accountSettings,
    getCampaignHistory: () => ({}),
    getGeoloc: () => null,
    getTestsOnPage: () => ({}),
    ...ignoring(["hitServiceNotifierSubscribe", "hitServiceNotifierUnSubscribe"]),
  });
  globals.abtasty ??= { send: (/** @type {string} */ _, /** @type {{ ea?: string }} */ hit) => reportGoal(hit?.ea) };
  Object.assign(window, { ABTastyClickTracking: reportGoal, ABTastyEvent: reportGoal });
  Object.assign(window, ignoring(["ABTastyReload", "ABTastyStartTest"]));
}
