/** Some libraries give every array a `toJSON` that returns text. @param {unknown} value */
function toJson(value) {
  const hooks = [Array.prototype, Object.prototype].map((owner) => ({
    owner,
    hook: Object.getOwnPropertyDescriptor(owner, "toJSON"),
  }));
  for (const { owner } of hooks) Reflect.deleteProperty(owner, "toJSON");
  try {
    return JSON.stringify(value);
  } finally {
    for (const { owner, hook } of hooks) if (hook) Object.defineProperty(owner, "toJSON", hook);
  }
}

/**
 * See `expression` in __init__.py. One JSON string crosses the protocol many times faster than what it describes.
 * @param {number | null} expected @param {() => unknown} call
 */
export async function answer(expected, call) {
  const { timeOrigin } = performance;
  return toJson([timeOrigin, expected === null || expected === timeOrigin ? await call() : null]);
}
