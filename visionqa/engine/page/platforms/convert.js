// Convert Experiences: `convert` and the `_conv_q` queue, with the members that `@convertcom/tracking-types` lists.
import { cancel, schedule } from "../clock/timers.js";
import { query } from "../core/dom.js";
import { asPage } from "../core/patch.js";
import { answerIfOwn, scheduleCode } from "../experiment/running.js";
import { reportGoal } from "../experiment/tracking.js";
import { commandQueue, defineLazily, globals, ignoring, isLoading, jQuery } from "./common.js";

/** @import { Foreign } from "./common.js" */
/** @typedef {[selector: unknown, found: Element[]]} Lookup */

const RETRY_MS = 50;
const changed = new Map(); // selector -> the elements that earlier passes were given
/** @type {Lookup[] | null} while the code runs, what it has asked for */
let pass = null;

/** The code runs again while a look-up has found nothing, and for the last time at DOM ready. @param {() => void} run */
function retrying(run) {
  let timer = 0;
  const attempt = () => {
    cancel(timer);
    asPage(document, "removeEventListener", "DOMContentLoaded", attempt);
    /** @type {Lookup[]} */
    const lookups = [];
    pass = lookups;
    run();
    pass = null;
    for (const [selector, found] of lookups) changed.set(selector, [...(changed.get(selector) ?? []), ...found]);
    if (!isLoading() || lookups.every(([selector]) => changed.get(selector).length)) return;
    timer = schedule(attempt, RETRY_MS);
    asPage(document, "addEventListener", "DOMContentLoaded", attempt);
  };
  attempt();
}

/** @param {unknown} selector @param {unknown} [context] */
function patientQuery(selector, context) {
  const found = jQuery()(selector, context);
  if (!pass || typeof selector === "function") return found;
  const fresh = found.not(changed.get(selector) ?? []);
  pass.push([selector, fresh.toArray()]);
  return fresh;
}

/**
 * The visual editor's changes. Convert has not published their form, so only the part that we have seen is applied.
 * @param {unknown} selector @param {Foreign} change
 */
function applyChange(selector, change) {
  const { originalSelector, insertHtml = {}, styles = "{}", ...others } = change ?? {};
  if (typeof selector !== "string" || styles !== "{}" || Object.keys(others).length)
    onlyInSnippet("This form of convert.T.applyChange");
  for (const element of patientQuery(selector)) {
    for (const [position, html] of Object.entries(insertHtml)) element.insertAdjacentHTML(position, html);
  }
  return true;
}

/** @param {string} what */
function onlyInSnippet(what) {
  throw new Error(`${what} has no stand-in: check a preview URL`);
}

const visitorData = () => ({ visitorId: "visionqa", segments: {}, bucketing: [] });
const IGNORED = `assignVariation checkExperiences checkSegmentLooped checkSegments consentGiven consentRequired destroy disable
  doNotRunExperiences executeExperience executeExperienceLooped executeExperiment executeExperimentLooped
  executeMissingDataExperiences forceCookieSecure identify onAdditionalData onAditionalDataReturn placeVisitorIntoSegment
  preventBodyAutoshow pushRevenue recheckGoals recheck_goals run runPreview sendLog sendRevenue setParameters showBody
  triggerConversions triggerExperienceVariation`;

const members = () => ({
  data: { experiments: {}, experiences: [] },
  currentData: { experiments: {}, experiences: {}, experiencesGoals: {}, goals: {} },
  historicalData: { experiments: {}, experiences: {} },
  ready: async () => {},
  getUserData: () => ({ geo: {}, system: {}, browsing: { returning: false } }),
  /** @param {string} name */
  getUrlParameter: (name) => new URLSearchParams(location.search).get(name),
  /** @param {string} name */
  getCookie(name) {
    const pair = document.cookie.split("; ").find((one) => one.startsWith(`${name}=`));
    return pair ? decodeURIComponent(pair.slice(name.length + 1)) : null;
  },
  /** @param {string} name @param {string} value @param {number} [seconds] */
  setCookie(name, value, seconds) {
    // biome-ignore lint/suspicious/noDocumentCookie: the caller expects it to be set at once
    document.cookie = `${name}=${encodeURIComponent(value)}; path=/${seconds ? `; max-age=${seconds}` : ""}`;
  },
  /** @param {Foreign} target */
  redirect: (target) => location.replace(target.url ?? target),
  refresh: () => location.reload(),
  /** @param {Foreign} target */
  cookieUrl: (target) => target.url ?? target,
  getCspNonce: () => query("[nonce]")[0]?.nonce ?? "",
  getAllVisitorData: visitorData,
  getCurrentVisitorData: visitorData,
  getDefaultSegments: () => ({}),
  getVisitorSegments: () => ({ customSegments: [] }),
  activeLocations: Promise.resolve([]),
  isRedirect: false,
  version: "visionqa",
  console,
  T: new Proxy(
    Object.assign(() => onlyInSnippet("convert.T"), { applyChange }),
    { get: (known, name) => Reflect.get(known, name) ?? (() => onlyInSnippet(`convert.T.${String(name)}`)) },
  ),
  /** @param {Foreign} goal */
  triggerConversion: (goal) => reportGoal(goal?.goalId ?? goal),
  ...ignoring(IGNORED.split(/\s+/)),
});

export function imitateConvert() {
  scheduleCode(retrying);
  const convert = (globals.convert = Object.assign(globals.convert ?? {}, members()));
  defineLazily(convert, "$", jQuery);
  defineLazily(convert, "_$", () => Object.assign(patientQuery, jQuery()));

  globals._conv_q = commandQueue((command) => {
    const [what, params] = Array.isArray(command) ? command : [command.what ?? command, command.params];
    if (what === "redirect" || what === "refresh") convert[what](params);
    else if (what !== "addListener") answerIfOwn(what);
    else if (/^(snippet|render)\./.test(params.event)) answerIfOwn(params.handler, {});
  });
  globals.convertContext ??= {};
  Object.assign(window, ignoring(["convert_recheck_experiment", "convert_recheck_experience"]));
}
