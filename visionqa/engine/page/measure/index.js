import { count } from "./count.js";
import { fileDigests, hasMoved } from "./digests.js";
import { holder } from "./framed.js";
import { clicks, covers } from "./hits.js";
import { signatures, tag } from "./identity.js";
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
    signatures,
    size,
    snapshot,
    steady,
    tag,
    unsteady,
  };
}
