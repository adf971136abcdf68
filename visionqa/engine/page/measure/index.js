import { count } from "./count.js";
import { fileDigests, namesInScripts } from "./files.js";
import { holder } from "./framed.js";
import { clicks, covers } from "./hits.js";
import { signatures, tag } from "./identity.js";
import { hasMoved } from "./moved.js";
import { size, snapshot } from "./snapshot.js";
import { finishAnimations, hideText, keepQuietWhileStill, steady, unsteady } from "./steady.js";

/** The calls that work on any page. */
export function measure() {
  keepQuietWhileStill();
  return {
    clicks,
    count,
    covers,
    fileDigests,
    finishAnimations,
    hasMoved,
    hideText,
    holder,
    namesInScripts,
    signatures,
    size,
    snapshot,
    steady,
    tag,
    unsteady,
  };
}
