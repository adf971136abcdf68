// Convert Experiences: `convert.$`, `convert._$` and the `_conv_q` queue.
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
  ...ignoring(["showBody", "triggerConversion", "triggerConversions", "pushRevenue", "sendRevenue", "recheckGoals", "executeExperience"]),
}));
defineLazily(convert, "$", jQuery);
defineLazily(convert, "_$", () => Object.assign(patientQuery, jQuery()));

window._conv_q = commandQueue((command) => {
  const { what, params } = command;
  if (what === "redirect") convert.redirect(params);
  else if (what === "addListener" && params.event.startsWith("snippet.")) answer(params.handler, {});
  else answer(Array.isArray(command) ? command[0] : command);
});
Object.assign(window, ignoring(["convert_recheck_experiment", "convert_recheck_experience"]));
