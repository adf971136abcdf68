// A page may declare its own `Map` or `scrollY`, replace `Array.prototype.reduce`, or name a form's field "children".
// So `scripts/bundle` rewrites every other module to read globals and properties through the two functions here, which
// keep the browser's own from before the page's scripts ran. This file alone is bundled as it is written.
//
// In those modules, `setTimeout` and `document.querySelector` are always the browser's. To get what the page sees,
// our own patches included, write `window.setTimeout` or `asPage(document, "querySelector", ...)`.
const { defineProperty, getOwnPropertyDescriptor, getPrototypeOf, hasOwn } = Object;
const { apply } = Reflect;

const KEPT = `Object Array String Number RegExp Function Map Set WeakMap WeakSet Promise JSON Math Reflect CSS URL Event
  EventTarget Node Element HTMLElement HTMLFormElement Document NodeList DOMTokenList CSSStyleDeclaration`.split(/\s+/);

/** @type {[name: string, key: symbol][]} */
const members = [];

/** @param {any} realm a window @returns {(name: string, key: symbol) => void} */
function keeperFor(realm) {
  const anything = realm.Object.prototype;
  const holders = KEPT.flatMap((name) => [realm[name], realm[name]?.prototype]).filter(
    (one) => one && one !== anything,
  );
  // The names of elements show as properties of these two.
  const named = [realm.HTMLFormElement.prototype, realm.Document.prototype];
  return (name, key) => {
    if (hasOwn(anything, key)) return;
    for (const holder of holders) {
      const found = getOwnPropertyDescriptor(holder, name);
      if (found?.get || typeof found?.value === "function")
        defineProperty(holder, key, { ...found, enumerable: false });
    }
    for (const holder of named) if (!(key in holder)) defineProperty(holder, key, { value: holder[name] });
    defineProperty(anything, key, {
      get() {
        return name === "contentDocument" ? withShield(this[name]) : this[name];
      },
    });
  };
}

/** A frame in which no script runs has had no shield put up. @param {Document | null | undefined} framed */
function withShield(framed) {
  if (!framed?.defaultView || members[0][1] in framed) return framed;
  const keep = keeperFor(framed.defaultView);
  for (const [name, key] of members) keep(name, key);
  return framed;
}

const keep = keeperFor(window);

/**
 * A key that reads the browser's own property `name` where there is one, and the plain property of any other object.
 * It is the same in every frame, since objects pass between them.
 * @param {string} name
 */
export function builtInMember(name) {
  const key = Symbol.for(`visionqa.${name}`);
  members.push([name, key]);
  keep(name, key);
  return key;
}

/** A function that reads the browser's own global. @param {string} name @returns {() => unknown} */
export function builtInGlobal(name) {
  let owner = window;
  while (owner && !hasOwn(owner, name)) owner = getPrototypeOf(owner);
  const { get, value } = (owner && getOwnPropertyDescriptor(owner, name)) ?? {};
  return get ? () => apply(get, window, []) : () => value;
}
