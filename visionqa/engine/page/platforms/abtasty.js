// AB Tasty: the `ABTasty` object, as in an account with no campaigns, and the calls that send its events.
import { scheduleCode } from "../experiment/running.js";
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
  globals.abtasty ??= ignoring(["send"]);
  Object.assign(window, ignoring(["ABTastyClickTracking", "ABTastyEvent", "ABTastyReload", "ABTastyStartTest"]));
}
