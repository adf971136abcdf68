// Work that takes real time holds the clock, so that it ends at the same moment of every load.
import { is, isElement } from "../core/dom.js";
import { wrap, wrapSetter } from "../core/patch.js";
import { realPause } from "../core/tasks.js";
import { frame } from "./painting.js";

const PATIENCE_MS = 3000; // real time for which a download or a decoding holds the clock
const MEDIA_READY = /^(canplay|loaded)/;

/** @type {Set<Promise<unknown>>} */
export const underWay = new Set();

/** @param {Promise<unknown>} promise */
function hold(promise) {
  /** @type {Promise<unknown>} */
  const held = Promise.race([promise, realPause(PATIENCE_MS)])
    .catch(() => {})
    .then(() => underWay.delete(held));
  underWay.add(held);
}

/** @param {EventTarget} target @param {string[]} events */
function holdUntil(target, ...events) {
  hold(
    new Promise((done) => {
      for (const name of events) target.addEventListener(name, done, { once: true });
    }),
  );
}

/** @param {HTMLMediaElement} media */
function holdForMedia(media) {
  const isLoading = media.src && media.readyState < media.HAVE_ENOUGH_DATA && !media.error;
  if (isLoading && media.preload !== "none") holdUntil(media, "canplaythrough", "error", "abort");
}

export function holdForLoading() {
  /** @type {[owner: object, ...names: string[]][]} */
  const promising = [
    [window, "fetch", "createImageBitmap"],
    [Response.prototype, "arrayBuffer", "blob", "json", "text"],
    [Blob.prototype, "arrayBuffer", "text"],
    [WebAssembly, "compile", "compileStreaming", "instantiate", "instantiateStreaming"],
    [window.BaseAudioContext?.prototype, "decodeAudioData"],
    [HTMLImageElement.prototype, "decode"],
    [FontFace.prototype, "load"],
  ];
  for (const [owner, ...names] of promising) {
    for (const name of names) {
      wrap(owner, name, (_, run) => {
        const promise = run();
        hold(promise);
        return promise.then(); // one of the page's own, since our handler would hide a rejection that it leaves unhandled
      });
    }
  }
  window.addEventListener("beforeunload", () => holdUntil(window, "pagehide"));
  wrap(XMLHttpRequest.prototype, "send", (request, run) => {
    holdUntil(request, "loadend");
    run();
  });
  // A sound begins to load in many ways, and matters only if the game listens for it.
  wrap(HTMLMediaElement.prototype, "addEventListener", (media, run, [type]) => {
    run();
    if (MEDIA_READY.test(type)) queueMicrotask(() => holdForMedia(media));
  });
  wrap(HTMLMediaElement.prototype, "load", (media, run) => {
    run();
    holdForMedia(media);
  });
  wrapSetter(HTMLImageElement.prototype, "src", (image, run) => {
    run();
    if (!image.complete && image.loading !== "lazy") holdUntil(image, "load", "error");
  });
  new MutationObserver((changes) => {
    if (!frame.number) return; // the load event has covered these
    for (const node of changes.flatMap(({ addedNodes }) => [...addedNodes])) {
      if (isElement(node) && is(node, "script") && node.src) holdUntil(node, "load", "error");
    }
  }).observe(document, { childList: true, subtree: true });
}
