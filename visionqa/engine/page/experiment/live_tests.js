// What a preview and its control need of the testing platforms that are on the page.

/** @type {Record<string, (page: any) => [test: string, variation: unknown][]>} no variation stands for the original */
const READERS = {
  Optimizely({ optimizely }) {
    const state = optimizely.get("state");
    const active = state.getActiveExperimentIds().map(String);
    return tests(state.getVariationMap()).map(([test, one]) => [
      test,
      active.includes(test) && one.index !== 0 && one.id,
    ]);
  },
  Convert: ({ convert }) =>
    tests({ ...convert.currentData.experiments, ...convert.currentData.experiences }).map(([test, one]) => {
      const { id = one.variation_id, name = one.variation_name, is_baseline } = one.variation ?? {};
      return [test, !is_baseline && !/^original\b/i.test(name) && id];
    }),
  VWO: ({ _vwo_exp }) => tests(_vwo_exp).map(([test, { combination_chosen: id }]) => [test, String(id) !== "1" && id]),
  "AB Tasty": ({ ABTasty }) => tests(ABTasty.getTestsOnPage()).map(([test, one]) => [test, Number(one.variationID)]),
  GrowthBook: ({ _growthbook }) =>
    [..._growthbook.getAllResults()].map(([test, { result }]) => [test, result.inExperiment && result.variationId]),
};

/** @param {Record<string, any>} byId */
const tests = (byId) => Object.entries(byId);

/** The variation of each live test in which this visitor is given anything but the original. */
export function liveVariations() {
  /** @type {Record<string, string>} */
  const given = {};
  for (const [platform, read] of Object.entries(READERS)) {
    try {
      for (const [test, variation] of read(window))
        if (variation) given[`${platform} test ${test}`.slice(0, 80)] = String(variation).slice(0, 80);
    } catch {} // the page does not have this platform
  }
  return given;
}

/** PostHog, among others, shows no test to a browser that says that it is automated or headless. */
export function hideAutomation() {
  Object.defineProperty(Navigator.prototype, "webdriver", { get: () => false });
  const agent = navigator.userAgentData;
  if (!agent) return;
  const brands = agent.brands.filter(({ brand }) => !/headless/i.test(brand));
  Object.defineProperty(Object.getPrototypeOf(agent), "brands", { get: () => brands });
}
