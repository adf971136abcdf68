// Sound is not played, but a game may wait for a jingle to end.
import { cancel, schedule } from "../clock/timers.js";
import { wrap } from "../core/patch.js";

export let sounds = 0;
const jingles = new WeakMap();

export function muteSound() {
  for (const source of [window.AudioScheduledSourceNode, window.AudioBufferSourceNode]) {
    wrap(source?.prototype, "start", (_, run) => {
      sounds++;
      return run();
    });
  }
  wrap(HTMLAudioElement.prototype, "pause", (audio) => cancel(jingles.get(audio)));
  wrap(HTMLAudioElement.prototype, "play", async (audio) => {
    audio.pause();
    sounds++;
    if (!audio.loop)
      jingles.set(
        audio,
        schedule(() => audio.dispatchEvent(new Event("ended")), (audio.duration || 1) * 1000),
      );
  });
}
