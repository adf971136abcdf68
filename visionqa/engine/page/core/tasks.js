// Waiting in real time, whatever the page's clock does.
export const realNow = performance.now.bind(performance);

const channel = new MessageChannel();
/** @type {(() => void)[]} */
const waiting = [];
channel.port1.onmessage = () => waiting.shift()?.();

/** @returns {Promise<void>} */
export const nextTask = () =>
  new Promise((done) => {
    waiting.push(done);
    channel.port2.postMessage(null);
  });

export const nextFrame = () => new Promise((done) => requestAnimationFrame(() => nextTask().then(done)));

/** @param {number} ms */
export const realPause = (ms) => new Promise((done) => setTimeout(done, ms));
