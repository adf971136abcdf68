// Tells the variation's doing from the page's, and stops runaway observers.
import { descendants, elementOf, hostOf, isElement } from "../core/dom.js";
import { INPUTS, watchListeners } from "../core/listeners.js";
import { watchShadows } from "../core/shadows.js";
import { nextTask } from "../core/tasks.js";
import { watched } from "../core/watched.js";
import { tagged } from "../measure/identity.js";
import { notePageAddition, timeOwnWrite } from "./flicker.js";
import { noteOwnWrite } from "./undone.js";

const RUNAWAY_CALLS_IN_ONE_TASK = 1000;
const RUNAWAY_OWN_WRITES = 300;
const RUNAWAY_DEPTH = 12;
const EVERY_MUTATION = {
  subtree: true,
  childList: true,
  attributes: true,
  attributeOldValue: true,
  characterData: true,
};

/** Above 0 while the variation's code runs: how many of its own writes led to this call. */
export let ownDepth = 0;
export let ownListeners = 0;
export let listensToScroll = false;
export let mutationCount = 0;
/** @type {{ target: Node, calls: number } | null} */
export let runaway = null;
/** @type {Set<HTMLElement>} */
export const madeRoots = new Set();
let lastWriteDepth = 0;
let ownWrites = 0;
let callsThisTask = 0;

const mutations = new MutationObserver(noteMutations);

function noteMutations(records = mutations.takeRecords()) {
  if (!records.length) return;
  mutationCount += records.length;
  lastWriteDepth = ownDepth;
  if (ownDepth) {
    ownWrites++;
    records.forEach(noteOwnMutation);
  } else if (watched.early) {
    for (const record of records) for (const node of record.addedNodes) if (isElement(node)) notePageAddition(node);
  }
}

/** @param {MutationRecord} record */
function noteOwnMutation(record) {
  watched.edited.add(elementOf(record.target) ?? hostOf(record.target) ?? document);
  for (const node of record.addedNodes) {
    if (!isElement(node) || tagged.has(node)) continue;
    madeRoots.add(node);
    for (const element of descendants(node)) if (!tagged.has(element)) watched.made.add(element);
  }
  noteOwnWrite(record);
  if (watched.early) timeOwnWrite(record);
}

/** What has changed so far goes to the last author. @param {number} depth */
function handOver(depth) {
  noteMutations();
  ownDepth = depth;
}

/** Runs `work` as the variation's, or at depth 0 as the page's. @param {number} depth @param {() => void} work */
export function actingAs(depth, work) {
  const outer = ownDepth;
  handOver(depth);
  try {
    work();
  } finally {
    handOver(outer);
  }
}

/** The variation's code runs from here to the end of this task, so its promises count as its own too. */
export function enter() {
  if (ownDepth) return;
  handOver(1);
  let turns = Promise.resolve();
  for (let turn = 0; turn < 20; turn++) turns = turns.then();
  turns.then(() => handOver(0));
}

/** The observer that the page and the variation get. */
export class GuardedObserver extends MutationObserver {
  /** @param {MutationCallback} callback */
  constructor(callback) {
    const own = ownDepth > 0;
    let writes = 0;
    super((records, observer) => {
      if (callsThisTask++ === 0) nextTask().then(() => (callsThisTask = 0));
      noteMutations();
      const depth = own ? lastWriteDepth + 1 : 0;
      if (callsThisTask > RUNAWAY_CALLS_IN_ONE_TASK || writes > RUNAWAY_OWN_WRITES || depth > RUNAWAY_DEPTH) {
        runaway ??= { target: records[0].target, calls: Math.max(callsThisTask, writes, depth) - 1 };
        return observer.disconnect();
      }
      const before = ownWrites;
      actingAs(depth, () => Reflect.apply(callback, observer, [records, observer]));
      writes += ownWrites > before ? 1 : 0;
    });
  }
}

export function watchAuthorship() {
  mutations.observe(document, EVERY_MUTATION);
  watchShadows((root) => mutations.observe(root, EVERY_MUTATION));
  window.MutationObserver = Object.defineProperty(GuardedObserver, "name", { value: "MutationObserver" });
  watchListeners((target, type) => {
    if (type === "scroll") listensToScroll = true;
    if (!ownDepth) return;
    ownListeners++;
    if (type === (navigator.maxTouchPoints ? "touchmove" : "wheel")) watched.ownGestures.add(type);
    if (INPUTS.includes(type)) watched.ownHandlers.add(target);
  });
}
