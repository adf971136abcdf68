// What the platforms' stand-ins share. They act for the variation, so they use the page's clock and our patches.
import { reportIfGoal } from "../experiment/tracking.js";

/** jQuery and the platforms' own objects, for which we have no types. @typedef {any} Foreign */

/** The window, as the holder of globals that TypeScript does not know. @type {Foreign} */
export const globals = window;

/** @type {() => Foreign} */
let load;
/** @type {Foreign} */
let loaded;

/** @param {() => Foreign} loader */
export function provideJQuery(loader) {
  load = loader;
}

/** A private copy, set up when first used. */
export const jQuery = () => (loaded ??= load());

/** @param {string[]} names */
export const ignoring = (names) => Object.fromEntries(names.map((name) => [name, () => {}]));

export const isLoading = () => document.readyState === "loading";

/** An array to which a platform's commands are pushed. @param {(command: Foreign) => unknown} obey */
export function commandQueue(obey) {
  /** @param {Foreign[]} commands */
  function push(...commands) {
    commands.forEach(reportIfGoal);
    for (const command of commands) if (command) obey(command);
  }
  return Object.assign([], { push });
}

/** A property that is made on first use, and that the page may overwrite. @param {Foreign} owner @param {string} name @param {() => unknown} make */
export function defineLazily(owner, name, make) {
  /** @param {unknown} value */
  const set = (value) => Object.defineProperty(owner, name, { value, writable: true, configurable: true })[name];
  Object.defineProperty(owner, name, { get: () => set(make()), set, configurable: true });
}
