// Reports the names of `dataLayer` events and of goals. Queues are only read, since their owners replace `push`.

/** A command to a testing platform, in any of their forms. @typedef {any} Command */

/** @type {WeakMap<unknown[], number>} */
const reported = new WeakMap();

/** @param {unknown} queue @returns {Command[]} */
function news(queue) {
  if (!Array.isArray(queue)) return [];
  const fresh = queue.slice(reported.get(queue) ?? 0);
  reported.set(queue, queue.length);
  return fresh;
}

/** @param {unknown} name */
export function reportGoal(name) {
  if (name) window.__visionqaPush?.(`goal\n${String(name).slice(0, 80)}`);
}

/** @param {Command} command */
export function reportIfGoal(command) {
  const [what, details] = Array.isArray(command) ? command : [command?.what ?? command?.type, command?.params];
  if (["event", "trackEvent", "triggerConversion", "track.goalConversion"].includes(what))
    reportGoal(command.eventName ?? details?.goalId ?? details);
}

export function reportPushes() {
  for (const entry of news(window.dataLayer)) {
    const name = entry?.event ?? (entry?.[0] === "event" ? entry[1] : null); // gtag() pushes its arguments
    if (name) window.__visionqaPush?.(String(name).slice(0, 80));
  }
  // Where no platform stands in, its commands wait in a plain array.
  for (const queue of ["optimizely", "_conv_q", "VWO"]) news(Reflect.get(window, queue)).forEach(reportIfGoal);
}
