/**
 * Replaces a method for the page. `run` calls the original with `values`, which may be changed first.
 * @template {object} Owner
 * @param {Owner | undefined} owner @param {string} name
 * @param {(self: Owner, run: () => any, values: any[]) => unknown} around
 */
export function wrap(owner, name, around) {
  const original = /** @type {Function} */ (owner && Reflect.get(owner, name));
  if (!owner || !original) return;
  /** @this {Owner} @param {unknown[]} values */
  function wrapped(...values) {
    return around(this, () => Reflect.apply(original, this, values), values);
  }
  Reflect.set(owner, name, wrapped);
}

/**
 * Replaces a property's setter for the page. `run` calls the original.
 * @template {object} Owner
 * @param {Owner} owner @param {string} name @param {(self: Owner, run: () => void, value: unknown) => void} around
 */
export function wrapSetter(owner, name, around) {
  const original = Object.getOwnPropertyDescriptor(owner, name)?.set;
  Object.defineProperty(owner, name, {
    set(value) {
      around(this, () => original?.call(this, value), value);
    },
  });
}

/**
 * Calls a method as the page would, and so through our patches.
 * @param {object} owner @param {string} name @param {unknown[]} values
 */
export const asPage = (owner, name, ...values) => Reflect.apply(Reflect.get(owner, name), owner, values);
