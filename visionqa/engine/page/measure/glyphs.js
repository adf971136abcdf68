// Icons whose character is in none of their fonts. Other characters depend on the visitor's own fonts, not on ours.
const PRIVATE_USE = /\p{Co}/gu;
const IN_NO_FONT = "\u{10fffd}";
const SIZE = 24;

/** @type {OffscreenCanvasRenderingContext2D | null} */
let context = null;
/** @type {Map<string, string>} */
const drawings = new Map();
let knownFonts = "";
/**
 * Families with a second file that no character has needed. Drawing one that none has would fetch it, and hide their
 * text meanwhile.
 * @type {string[]}
 */
let inReserve = [];

/** A font may have arrived since the last snapshot. */
export function forgetGlyphs() {
  const faces = [...document.fonts];
  /** @param {FontFace} face */
  const cut = (face) => `${face.family} ${face.weight} ${face.style}`;
  const used = new Set(faces.filter((face) => face.status === "loaded").map(cut));
  inReserve = faces
    .filter((face) => face.status === "unloaded" && used.has(cut(face)) && /10FFFF/i.test(face.unicodeRange))
    .map((face) => face.family.replaceAll('"', ""));
  const fonts = faces.map((face) => face.family + face.status).join();
  if (fonts !== knownFonts) drawings.clear();
  knownFonts = fonts;
}

/** @param {string} character @param {CSSStyleDeclaration} style @param {string} family */
function drawing(character, style, family) {
  const font = `${style.fontStyle} ${style.fontWeight} ${SIZE * 0.75}px ${family}`;
  context ??= new OffscreenCanvas(SIZE, SIZE).getContext("2d", { willReadFrequently: true });
  if (context && !drawings.has(font + character)) {
    context.clearRect(0, 0, SIZE, SIZE);
    context.font = font;
    context.fillText(character, 0, SIZE * 0.8);
    drawings.set(font + character, context.getImageData(0, 0, SIZE, SIZE).data.join(""));
  }
  return drawings.get(font + character);
}

/** @param {string} text @param {CSSStyleDeclaration} style */
export function missingGlyph(text, style) {
  return text.match(PRIVATE_USE)?.find((character) => {
    const drawn = drawing(character, style, style.fontFamily);
    if (drawn === drawing(character, style, "sans-serif")) return true;
    return (
      !inReserve.some((name) => style.fontFamily.includes(name)) &&
      drawn === drawing(IN_NO_FONT, style, style.fontFamily)
    );
  });
}
