import { holdScroll } from "../core/scrolling.js";
import { acceptable, fields } from "./fields.js";
import { survey, watchMedia } from "./survey.js";
import * as trying from "./trying.js";

/** The calls with which a page is used as a visitor would. Must run before the page's own scripts. */
export function watchTries() {
  watchMedia();
  return { ...trying, acceptable, fields, holdScroll, survey };
}
