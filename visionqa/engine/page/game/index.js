import { watchListeners } from "../core/listeners.js";
import { watchShadows } from "../core/shadows.js";
import { holdForLoading } from "./holding.js";
import { skipUnseenPainting } from "./painting.js";
import { roots } from "./roots.js";
import { muteSound } from "./sound.js";
import { focus, survey } from "./stage.js";
import { countStirs } from "./stirs.js";
import { advance, frameRate, takeOverClock } from "./winding.js";
import { watchCanvasText } from "./writing.js";

/** Must run before each frame's own scripts. Returns the calls that need it. @param {number} date at which every load starts */
export function watchGame(date) {
  takeOverClock(date);
  muteSound();
  countStirs();
  holdForLoading();
  watchShadows((root) => roots.push(root));
  watchListeners();
  skipUnseenPainting();
  watchCanvasText();
  // Each line that is logged is sent to us, and some games log in every frame.
  console.log = console.info = console.debug = () => {};
  return { advance, focus, frameRate, survey, title: () => document.title };
}
