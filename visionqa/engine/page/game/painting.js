// With no graphics card, painting is most of the cost. What is painted anew in every frame is left out where unseen.
import { wrap } from "../core/patch.js";

/** The frame that is being run. Nobody will look at one that is `unseen`. */
export const frame = { number: 0, unseen: false };

const painters = new WeakMap();
const contexts = new WeakMap();

/** @param {WebGLRenderingContext} gl */
function isPaintedOver(gl) {
  if (!painters.has(gl)) painters.set(gl, { keeps: gl.getContextAttributes()?.preserveDrawingBuffer, run: 0 });
  const painter = painters.get(gl);
  if (painter.last !== frame.number) painter.run = painter.last === frame.number - 1 ? painter.run + 1 : 0;
  painter.last = frame.number;
  return frame.unseen && painter.run > 1 && !painter.keeps && !gl.getParameter(gl.FRAMEBUFFER_BINDING);
}

/** @param {HTMLCanvasElement} canvas */
export const isSkipped = (canvas) => contexts.has(canvas) && isPaintedOver(contexts.get(canvas));

export function skipUnseenPainting() {
  for (const context of [window.WebGLRenderingContext, window.WebGL2RenderingContext]) {
    for (const name of ["clear", "drawArrays", "drawElements", "drawArraysInstanced", "drawElementsInstanced"]) {
      wrap(context?.prototype, name, (gl, run) => (isPaintedOver(gl) ? undefined : run()));
    }
    for (const name of ["texImage2D", "texSubImage2D"]) {
      // A canvas that is uploaded in frame after frame, as for a screen filter, has to be painted each time.
      wrap(context?.prototype, name, (gl, run, values) =>
        values.at(-1)?.isConnected && isPaintedOver(gl) ? undefined : run(),
      );
    }
  }
  wrap(HTMLCanvasElement.prototype, "getContext", (canvas, run, values) => {
    if (/webgl/.test(values[0])) values[1] = { ...values[1], antialias: false }; // smooth edges take four samples a pixel
    const context = run();
    if (context?.drawArrays) contexts.set(canvas, context);
    return context;
  });
  wrap(CanvasRenderingContext2D.prototype, "drawImage", (pen, run, [source]) =>
    pen.canvas.isConnected && isSkipped(source) ? undefined : run(),
  );
}
