// Convert Experiences: `convert` and the `_conv_q` queue, with the members that `@convertcom/tracking-types` lists.
const RETRY_MS = 50;
const changed = new Map(); // selector -> the elements that earlier passes were given
let pass = null; // while the code runs: each selector that it asks for, with what was found

// The code runs again while a look-up has found nothing, and for the last time at DOM ready.
scheduleCode((run) => {
  let timer;
  const attempt = () => {
    clearTimeout(timer);
    document.removeEventListener("DOMContentLoaded", attempt);
    const lookups = (pass = []);
    run();
    pass = null;
    for (const [selector, found] of lookups) changed.set(selector, [...(changed.get(selector) ?? []), ...found]);
    if (!isLoading() || lookups.every(([selector]) => changed.get(selector).length)) return;
    timer = setTimeout(attempt, RETRY_MS);
    document.addEventListener("DOMContentLoaded", attempt);
  };
  attempt();
});

function patientQuery(selector, context) {
  const found = jQuery()(selector, context);
  if (!pass || typeof selector === "function") return found;
  const fresh = found.not(changed.get(selector) ?? []);
  pass.push([selector, fresh.toArray()]);
  return fresh;
}

/** The visual editor's changes. Convert has not published their form, so only the part that we have seen is applied. */
function applyChange(selector, change) {
  const { originalSelector, insertHtml = {}, styles = "{}", ...others } = change ?? {};
  if (typeof selector !== "string" || styles !== "{}" || Object.keys(others).length) onlyInSnippet("This form of convert.T.applyChange");
  for (const element of patientQuery(selector)) {
    for (const [position, html] of Object.entries(insertHtml)) element.insertAdjacentHTML(position, html);
  }
  return true;
}

function onlyInSnippet(what) {
  throw new Error(`${what} has no stand-in: check a preview URL`);
}

const visitorData = () => ({ visitorId: "visionqa", segments: {}, bucketing: [] });
const IGNORED = `assignVariation checkExperiences checkSegmentLooped checkSegments consentGiven consentRequired destroy disable
  doNotRunExperiences executeExperience executeExperienceLooped executeExperiment executeExperimentLooped
  executeMissingDataExperiences forceCookieSecure identify onAdditionalData onAditionalDataReturn placeVisitorIntoSegment
  preventBodyAutoshow pushRevenue recheckGoals recheck_goals run runPreview sendLog sendRevenue setParameters showBody
  triggerConversion triggerConversions triggerExperienceVariation`;

const convert = (window.convert = Object.assign(window.convert ?? {}, {
  data: { experiments: {}, experiences: [] },
  currentData: { experiments: {}, experiences: {}, experiencesGoals: {}, goals: {} },
  historicalData: { experiments: {}, experiences: {} },
  ready: async () => {},
  getUserData: () => ({ geo: {}, system: {}, browsing: { returning: false } }),
  getUrlParameter: (name) => new URLSearchParams(location.search).get(name),
  getCookie(name) {
    const pair = document.cookie.split("; ").find((one) => one.startsWith(`${name}=`));
    return pair ? decodeURIComponent(pair.slice(name.length + 1)) : null;
  },
  setCookie(name, value, seconds) {
    document.cookie = `${name}=${encodeURIComponent(value)}; path=/${seconds ? `; max-age=${seconds}` : ""}`;
  },
  redirect: (target) => location.replace(target.url ?? target),
  refresh: () => location.reload(),
  cookieUrl: (target) => target.url ?? target,
  getCspNonce: () => document.querySelector("[nonce]")?.nonce ?? "",
  getAllVisitorData: visitorData,
  getCurrentVisitorData: visitorData,
  getDefaultSegments: () => ({}),
  getVisitorSegments: () => ({ customSegments: [] }),
  activeLocations: Promise.resolve([]),
  isRedirect: false,
  version: "visionqa",
  console,
  T: new Proxy(Object.assign(() => onlyInSnippet("convert.T"), { applyChange }), {
    get: (known, name) => known[name] ?? (() => onlyInSnippet(`convert.T.${String(name)}`)),
  }),
  ...ignoring(IGNORED.split(/\s+/)),
}));
defineLazily(convert, "$", jQuery);
defineLazily(convert, "_$", () => Object.assign(patientQuery, jQuery()));

window._conv_q = commandQueue((command) => {
  const [what, params] = Array.isArray(command) ? command : [command.what ?? command, command.params];
  if (what === "redirect" || what === "refresh") convert[what](params);
  else if (what === "addListener") /^(snippet|render)\./.test(params.event) && answer(params.handler, {});
  else answer(what);
});
window.convertContext ??= {};
Object.assign(window, ignoring(["convert_recheck_experiment", "convert_recheck_experience"]));
