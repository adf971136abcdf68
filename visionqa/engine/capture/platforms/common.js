// What the platforms' scripts share. `jQuery()` comes from `helpers` in __init__.py.
let source = "";

const ignore = () => {};
const ignoring = (names) => Object.fromEntries(names.map((name) => [name, ignore]));

/** Lets a platform choose when, and how often, the variation's code runs: `schedule` is given a function that runs it. */
function scheduleCode(schedule) {
  const probe = window.__visionqa;
  if (!probe) return;
  const { run } = probe;
  probe.run = (code) => {
    source = String(code);
    schedule(() => run(code));
  };
}

const isLoading = () => document.readyState === "loading";

/** Only the variation's callbacks are answered. The page's own go unanswered in the control, so they must here too. */
function answer(callback, ...values) {
  if (typeof callback === "function" && source.includes(String(callback))) queueMicrotask(() => callback(...values));
}

/** An array to which a platform's commands are pushed. */
const commandQueue = (obey) => Object.assign([], { push: (...commands) => commands.forEach((command) => command && obey(command)) });

/** A property that is made on first use, and that the page may overwrite. */
function defineLazily(owner, name, make) {
  const set = (value) => Object.defineProperty(owner, name, { value, writable: true, configurable: true })[name];
  Object.defineProperty(owner, name, { get: () => set(make()), set, configurable: true });
}
