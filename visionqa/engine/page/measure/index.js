import { count } from "./count.js";
import { fileDigests, layoutDigest } from "./digests.js";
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
    hideText,
    holder,
    layoutDigest,
    signatures,
    size,
    snapshot,
    steady,
    tag,
    unsteady,
  };
}
