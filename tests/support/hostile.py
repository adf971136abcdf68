"""Scripts and markup with which a page takes away what the browser gave it."""

GLOBALS = """Map Set WeakMap WeakSet JSON CSS Promise URL Node Text Element Image Event Range DOMRect DOMMatrix Reflect
CSSStyleSheet CSSStyleRule MutationObserver OffscreenCanvas Symbol Number RegExp Proxy getComputedStyle getSelection
matchMedia reportError parseFloat innerWidth innerHeight scrollX scrollY performance navigation""".split()  # noqa: SIM905
DECLARATIONS = ("var {} = 1;", "function {}() {{}}", "const {} = 1;", "class {} {{}}")

# What Prototype 1.6 does, in the ways that differ from the standard.
OLD_LIBRARY = """
Array.prototype.toJSON = function () { return "[" + this.join(", ") + "]"; };
Array.prototype.reduce = function () { return this.length > 1 ? this : this[0]; };
Array.prototype.entries = function () { return this.slice(); };
Array.from = function (list) { var all = []; for (var i = 0; i < list.length; i++) all[i] = list[i]; return all; };
Object.keys = function (object) { var all = []; for (var name in object) all.push(name); return all; };
Object.values = function (object) { var all = []; for (var name in object) all.push(object[name]); return all; };
HTMLElement.prototype.scrollTo = HTMLElement.prototype.remove = function () { throw "the library's own"; };
"""

# All but `add` and `set`, which the language itself calls to fill a new collection.
NO_METHODS = """{
const owners = [Array, String, Map, Set, WeakMap, WeakSet].flatMap((kind) => [kind, kind.prototype]);
const methods = [...owners, Object, JSON, Math, CSS, Function.prototype].flatMap((owner) =>
  Object.getOwnPropertyNames(owner)
    .filter((name) => !/^(add|set|size|caller|arguments|constructor|prototype)$/.test(name))
    .filter((name) => typeof owner[name] === "function").map((name) => [owner, name]));
for (const [owner, name] of methods) owner[name] = () => { throw "the page's own " + name; };
}"""

PROPERTIES = """id style children childNodes classList localName nodeType parentElement parentNode shadowRoot
assignedSlot matches getAttribute getBoundingClientRect checkVisibility inert labels host href type value form body
documentElement querySelector querySelectorAll scrollingElement getAnimations elementFromPoint title""".split()  # noqa: SIM905


def own_globals(turn=0):
    """Each turn declares each name in another way."""
    return "".join(DECLARATIONS[(n + turn) % len(DECLARATIONS)].format(name) for n, name in enumerate(GLOBALS))


def named_elements(prefix=""):
    """Inside a form, they hide its properties and the document's. With a prefix they hide nothing."""
    return "".join(
        f"<input type=hidden name={prefix}{name}><img hidden name={prefix}{name}>" for name in (*PROPERTIES, *GLOBALS)
    )
