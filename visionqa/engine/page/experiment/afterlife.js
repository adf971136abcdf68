// What becomes of the variation's elements when its code runs again, or the app changes route. Runs after the capture.
import { clock } from "../clock/timers.js";
import { drawnParent, isVisible, queryDeep } from "../core/dom.js";
import { silence } from "../core/listeners.js";
import { nextTask } from "../core/tasks.js";
import { watched } from "../core/watched.js";
import { nearestIndex } from "../measure/latest.js";
import { still } from "../measure/steady.js";
import { laidOut, STEP_MS } from "./arrival.js";
import { madeRoots } from "./authorship.js";
import { advance, thaw } from "./winding.js";

const RISKY_LINK = /log.?(out|off)|sign.?(out|off)|delete|remove|cart|basket|checkout|buy|order|pay|subscribe/i;
const MOST_LINKS_TRIED = 2;

const shownAdditions = () =>
  [...madeRoots].filter(
    (root) => root.isConnected && isVisible(root) && !watched.made.has(drawnParent(root) ?? document),
  );
/** @type {HTMLElement[]} */
let additions = [];
let elementsShown = 0;
let leaving = false;

/** When we close the tab, the page must not send its parting beacons past our blocking. */
export const keepQuietOnLeaving = () => silence(["pagehide", "unload", "visibilitychange"], () => still || leaving);

export function keepQuiet() {
  leaving = true;
}

export function beginAfterlife() {
  thaw();
  keepQuiet();
  additions = shownAdditions();
  elementsShown = laidOut().length;
  return additions.length;
}

export function doubled() {
  const grew = laidOut().length > elementsShown;
  const copies = shownAdditions().filter((root) => !additions.includes(root));
  const original =
    grew && additions.find((root) => root.isConnected && copies.some((copy) => copy.localName === root.localName));
  return original ? nearestIndex(original) : -1;
}

/** Follows a link only if the app routes it in the page: a real navigation is cancelled before it starts. */
export async function outlivesRoute() {
  if (!navigation) return null; // WebKit
  navigation.addEventListener("navigate", (event) => event.destination.sameDocument || event.preventDefault());
  /** @param {Location | HTMLAnchorElement} address */
  const route = ({ pathname, search, hash }) => pathname + search + (/^#!?\/./.test(hash) ? hash : "");
  const start = route(location);
  /** @param {HTMLAnchorElement} link */
  const leadsAway = (link) =>
    link.origin === location.origin && route(link) !== start && !link.target && !link.download;
  const links = /** @type {HTMLAnchorElement[]} */ (queryDeep("a[href]")).filter(
    (link) => leadsAway(link) && !RISKY_LINK.test(link.href + link.textContent) && !watched.made.has(link),
  );
  for (const link of links
    .sort((a, b) => Number(!a.closest("nav")) - Number(!b.closest("nav")))
    .slice(0, MOST_LINKS_TRIED)) {
    link.click();
    await nextTask();
    await advance(clock.ms + STEP_MS);
    if (route(location) === start) continue;
    const survivor = additions.find((root) => root.isConnected && isVisible(root));
    return survivor ? { node: nearestIndex(survivor), route: route(location) } : null;
  }
  return null;
}
