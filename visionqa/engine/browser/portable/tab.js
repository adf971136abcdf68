// Runs first in each document of Firefox and WebKit. It tells what Chromium's protocol would, and finds elements.
// biome-ignore lint/correctness/noUnusedVariables: page.py adds the call
function watchTab(send) {
  const { stringify } = JSON;
  const { apply, defineProperty } = Reflect;
  const { execCommand } = Document.prototype;
  const later = setTimeout.bind(window);
  const listen = addEventListener.bind(window);
  const nextFrame = requestAnimationFrame.bind(window);
  const { Promise: Waiting, URL } = window;
  // One value at a time, since a page may have changed how an array is written.
  const tell = (kind, first = null, second = null) => send(`["${kind}",${stringify(first)},${stringify(second)}]`);

  const describe = (error) => String(error?.name && error.message ? `${error.name}: ${error.message}` : error);
  listen("error", ({ error, filename, lineno }) => {
    if (error != null) tell("threw", describe(error), `${error.stack ?? ""}\n@${filename}:${lineno}:0`);
  });
  listen("unhandledrejection", (event) => {
    later(() => event.defaultPrevented || tell("threw", describe(event.reason), String(event.reason?.stack ?? "")));
  });

  for (const [kind, answer] of Object.entries({ alert: undefined, confirm: false, prompt: null }))
    window[kind] = (message = "") => {
      tell("asked", kind, String(message));
      return answer;
    };
  window.print = () => {};

  const { sendBeacon } = Navigator.prototype;
  Navigator.prototype.sendBeacon = function (address, ...body) {
    const url = new URL(address, document.baseURI).href.split("#")[0];
    return apply(sendBeacon, this, [`${url}${url.includes("?") ? "&" : "?"}visionqa-beacon`, ...body]);
  };

  const isNewTab = (name) => name && !/^_(self|top|parent)$/i.test(name) && window[name]?.name !== name;
  const { open } = window;
  window.open = (address = "", name = "_blank", ...rest) => {
    if (isNewTab(name || "_blank")) tell("opens", address ? new URL(address, document.baseURI).href : "about:blank");
    return apply(open, window, [address, name, ...rest]);
  };
  const noteTab = (event) => {
    const isLink = event.type === "click";
    const source = isLink ? event.composedPath().find((node) => node.matches?.("a[href],area[href]")) : event.target;
    const name = source?.getAttribute("target") ?? document.querySelector("base")?.target;
    if (source && isNewTab(name))
      later(() => event.defaultPrevented || tell("opens", String(isLink ? source.href : source.action)));
  };
  for (const type of ["click", "submit"]) listen(type, noteTab, true);

  defineProperty(window, "__visionqaPush", { value: (text) => tell("told", text) });
  if (window !== top) return;
  tell("arrived", location.href, document.contentType);
  listen("beforeunload", () => tell("leaves"));

  // Firefox tells of a request only some time after it has begun, by when the page's clock would have been wound on.
  let requests = 0;
  function begin(address) {
    const [request, url] = [requests++, URL.parse(address, document.baseURI)];
    if (url?.protocol.startsWith("http")) tell("began", `page ${request}`, url.href);
    return () => tell("finished", `page ${request}`);
  }
  const { fetch } = window;
  window.fetch = (wanted, ...rest) => apply(fetch, window, [wanted, ...rest]).finally(begin(wanted?.url ?? wanted));
  const { open: prepare, send: start } = XMLHttpRequest.prototype;
  const addresses = new WeakMap();
  XMLHttpRequest.prototype.open = function (...values) {
    addresses.set(this, values[1]);
    return apply(prepare, this, values);
  };
  XMLHttpRequest.prototype.send = function (...values) {
    apply(start, this, values);
    if (this.readyState !== this.DONE) this.addEventListener("loadend", begin(addresses.get(this)), { once: true });
  };

  const within = (root) => [
    ...(root.shadowRoot ? within(root.shadowRoot) : []),
    ...[...root.querySelectorAll("*")].flatMap((one) => (one.shadowRoot ? [one, ...within(one.shadowRoot)] : [one])),
  ];
  const holders = document.getElementsByTagName("iframe");
  const squash = (text) => text.replace(/\s+/g, " ").trim();
  const textOf = (one) => squash(one.matches("input[type=submit],input[type=button]") ? one.value : one.textContent);
  const unquote = (text) => /^(["'])(.*)\1$/s.exec(text)?.[2];

  /** Text in quotes must be the whole text, as in Playwright. */
  function withText(root, wanted) {
    const [exact, pattern] = [unquote(wanted), /^\/(.*)\/([a-z]*)$/s.exec(wanted)];
    const has = (one) => {
      if (one.matches("script,style,head,noscript")) return false;
      if (pattern) return new RegExp(pattern[1], pattern[2]).test(textOf(one));
      return exact === undefined ? textOf(one).toLowerCase().includes(wanted.toLowerCase()) : textOf(one) === exact;
    };
    return within(root).filter((one) => has(one) && ![...one.children].some(has));
  }

  function matching(root, part) {
    if (/^text=/.test(part) || unquote(part) !== undefined) return withText(root, squash(part.replace(/^text=/, "")));
    if (/^(xpath=|\(*\/\/)/.test(part)) {
      const found = document.evaluate(part.replace(/^xpath=/, ""), root, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
      return Array.from({ length: found.snapshotLength }, (_, index) => found.snapshotItem(index));
    }
    const [, css, , text, rest] = /^(?:css=)?(.*?)(?::has-text\((["'])(.*?)\2\)(.*))?$/s.exec(part);
    const plain = css.replaceAll(":visible", "").replace(/(^|[\s>+~])$/, "$1*");
    const found = within(root).filter(
      (one) => one.matches(plain) && (!text || textOf(one).toLowerCase().includes(squash(text).toLowerCase())),
    );
    return rest ? found.flatMap((one) => [...one.querySelectorAll(`:scope ${rest}`)]) : found;
  }

  function find(selector) {
    let found = [document];
    try {
      for (const part of selector.split(/\s+>>\s+/)) {
        const nth = /^nth=(-?\d+)$/.exec(part);
        found = nth ? [found.at(+nth[1])].filter(Boolean) : found.flatMap((root) => matching(root, part.trim()));
      }
    } catch {
      throw "this engine takes CSS, `text=`, `:has-text()`, XPath and `>>` in a selector, and nothing else";
    }
    return found.find((one) => {
      const { width, height } = one.getBoundingClientRect();
      return width && height && one.checkVisibility({ visibilityProperty: true });
    });
  }

  const painted = () => new Waiting((done) => nextFrame(() => later(done)));

  /** The point at which the pointer reaches it, as `x y`. */
  async function aim(element, mustBeEnabled) {
    if (mustBeEnabled && element.closest(":disabled:not(fieldset),[aria-disabled=true]")) throw "it is disabled";
    const whole = element.closest("button,a,[role=button],[role=link]") ?? element;
    for (const block of ["nearest", "center", "end", "start"]) {
      element.scrollIntoView({ block, inline: "nearest", behavior: "instant" });
      await painted();
      for (const { left, right, top, bottom } of element.getClientRects()) {
        const x = (Math.max(left, 0) + Math.min(right, innerWidth)) / 2;
        const y = (Math.max(top, 0) + Math.min(bottom, innerHeight)) / 2;
        if (whole.contains(element.getRootNode().elementFromPoint(x, y))) return `${x} ${y}`;
      }
    }
    throw "something else takes the pointer";
  }

  /** Whether it was a select. */
  function fill(element, text) {
    const field = element?.control ?? element;
    if (!field) throw "it is no longer on the page";
    const isSelect = field.localName === "select";
    field.focus();
    if (isSelect) {
      const option = [...field.options].find((one) => squash(one.label) === squash(text) || one.value === text);
      if (!option) throw "it has no such option";
      option.selected = true;
    } else if (/^(color|date|datetime-local|month|range|time|week)$/.test(field.type)) {
      Reflect.set(HTMLInputElement.prototype, "value", text, field);
    } else {
      if (!field.matches(":read-write")) throw "it takes no text";
      if (field.type === "number" && Number.isNaN(+text)) throw "it takes only a number";
      if (field.select) field.select();
      else getSelection().selectAllChildren(field);
      apply(execCommand, field.ownerDocument, text ? ["insertText", false, text] : ["delete"]);
      return false;
    }
    for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
    return isSelect;
  }

  /** No driver takes the pointer out of the window, so the page is given the events of that. */
  function leave(clientX, clientY) {
    const hovered = [document, ...document.querySelectorAll(":hover")].reverse();
    for (const [kind, Made] of Object.entries({ pointer: PointerEvent, mouse: MouseEvent })) {
      hovered[0].dispatchEvent(new Made(`${kind}out`, { clientX, clientY, bubbles: true, composed: true }));
      for (const one of hovered) one.dispatchEvent(new Made(`${kind}leave`, { clientX, clientY }));
    }
  }

  let isParsed = false;
  listen("DOMContentLoaded", () => (isParsed = true), true);
  const reached = (state) =>
    new Waiting((done) => {
      if (document.readyState === "complete" || (state !== "load" && isParsed)) done();
      listen(state === "load" ? "load" : "DOMContentLoaded", () => later(done));
    });

  let told = "";
  function tellState() {
    if (told !== (told = `${holders.length} ${location.href}`)) tell("stands", location.href, holders.length);
  }

  const width = Reflect.getOwnPropertyDescriptor(window, "innerWidth").get.bind(window);
  const value = { aim, fill, find, holders, leave, painted, reached, tellState, width };
  defineProperty(window, "__visionqaTab", { value });
}
