/** @type {OffscreenCanvasRenderingContext2D | null} */
let context = null;
export const brush = () =>
  (context ??= /** @type {OffscreenCanvasRenderingContext2D} */ (
    new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true })
  ));

/** @type {Map<string, string>} */
const hexes = new Map();

/** Painting a colour lets the browser convert every colour space. @param {string} colour */
function channelsOf(colour) {
  const plain = /^rgba?\((\d+), (\d+), (\d+)(?:, ([\d.]+))?\)$/.exec(colour);
  if (plain) return [+plain[1], +plain[2], +plain[3], Math.round(255 * +(plain[4] ?? 1))];
  brush().clearRect(0, 0, 1, 1);
  brush().fillStyle = colour;
  brush().fillRect(0, 0, 1, 1);
  return [...brush().getImageData(0, 0, 1, 1).data];
}

/** Any CSS colour as #rrggbb or #rrggbbaa. @param {string} colour */
export function hex(colour) {
  let written = hexes.get(colour);
  if (!written) {
    const channels = channelsOf(colour);
    if (channels[3] === 255) channels.pop();
    written = "#" + channels.map((value) => value.toString(16).padStart(2, "0")).join("");
    hexes.set(colour, written);
  }
  return written;
}
