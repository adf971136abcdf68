// AB Tasty: the `ABTasty` object, as in an account with no campaigns, and the calls that send its events.
scheduleCode((run) => (isLoading() ? document.addEventListener("DOMContentLoaded", run, { once: true }) : run()));

const accountSettings = {};
window.ABTasty = Object.assign(window.ABTasty ?? {}, {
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
window.abtasty ??= ignoring(["send"]);
Object.assign(window, ignoring(["ABTastyClickTracking", "ABTastyEvent", "ABTastyReload", "ABTastyStartTest"]));
