import { aim, focusControl, scrollControl } from "./aim.js";
import { control, controlsAt, tree } from "./tree.js";

/** The calls that find a page's controls and forms, and reach one. Each is named by its index in the latest `tree`. */
export const controls = { aim, control, controlsAt, focusControl, scrollControl, tree };
