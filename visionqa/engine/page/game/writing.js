// Text that a canvas draws is exact and free, where OCR is neither.
import { brush } from "../core/colour.js";
import { wrap, wrapSetter } from "../core/patch.js";
import { isSkipped } from "./painting.js";
import { all, boxOf, inView, isShown } from "./roots.js";

export const MOST_LINES = 300;

/** @type {WeakMap<Element, Map<string, { x: number, y: number, matrix: DOMMatrix } & Partial<CanvasTextDrawingStyles>>>} */
const drawn = new WeakMap();

export function watchCanvasText() {
  const pen = CanvasRenderingContext2D.prototype;
  for (const name of ["fillText", "strokeText"]) {
    wrap(pen, name, (context, run, [text, x, y]) => {
      const texts = drawn.get(context.canvas) ?? new Map();
      drawn.set(context.canvas, texts);
      const { font, textAlign, textBaseline } = context;
      if (texts.size < MOST_LINES)
        texts.set(`${text}`, { x, y, font, textAlign, textBaseline, matrix: context.getTransform() });
      return run();
    });
  }
  for (const name of ["clearRect", "fillRect", "drawImage"]) {
    wrap(pen, name, ({ canvas }, run, values) => {
      const { width, height } =
        name === "drawImage" && values.length === 3 ? values[0] : { width: values.at(-2), height: values.at(-1) };
      if (width * height * 3 > canvas.width * canvas.height) drawn.delete(canvas);
      return run();
    });
  }
  for (const name of /** @type {const} */ (["width", "height"])) {
    wrapSetter(HTMLCanvasElement.prototype, name, (canvas, run, value) => {
      drawn.delete(canvas);
      if (value !== canvas[name] || !isSkipped(canvas)) run();
    });
  }
}

export function* canvasLines() {
  const ruler = brush();
  for (const canvas of /** @type {HTMLCanvasElement[]} */ (all("canvas").filter(isShown))) {
    const place = canvas.getBoundingClientRect();
    const [across, down] = [place.width / canvas.width, place.height / canvas.height];
    for (const [text, { x, y, matrix, ...style }] of drawn.get(canvas) ?? []) {
      const ink = Object.assign(ruler, style).measureText(text);
      const from = matrix.transformPoint({ x: x - ink.actualBoundingBoxLeft, y: y - ink.actualBoundingBoxAscent });
      const to = matrix.transformPoint({ x: +x + ink.actualBoundingBoxRight, y: +y + ink.actualBoundingBoxDescent });
      const box = new DOMRect(
        place.x + from.x * across,
        place.y + from.y * down,
        (to.x - from.x) * across,
        (to.y - from.y) * down,
      );
      if (inView(box)) yield { text, box: boxOf(box), painted: true };
    }
  }
}
