// A page may wait for its service worker, whose loading no request of the page's own shows.
import { wrap } from "../core/patch.js";

const MOST_MS = 3000;
/** @type {Promise<unknown>[]} */
const starting = [];

/** @param {ServiceWorkerRegistration} registration */
function activation({ installing, waiting, active }) {
  const worker = installing ?? waiting ?? active;
  return new Promise((done) => {
    const look = () => (!worker || /activated|redundant/.test(worker.state)) && done(null);
    worker?.addEventListener("statechange", look);
    look();
  });
}

export function watchWorkers() {
  wrap(window.ServiceWorkerContainer?.prototype, "register", (_, run) => {
    const registering = run();
    const patience = new Promise((done) => setTimeout(done, MOST_MS));
    starting.push(Promise.race([registering.then(activation, () => null), patience]));
    return registering;
  });
}

export const workersStarted = () => Promise.all(starting.splice(0));
