let state = 0;

export function random() {
  state = (state + 0x6d2b79f5) | 0;
  let mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
  mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
  return ((mixed ^ (mixed >>> 15)) >>> 0) / 2 ** 32;
}

/** @param {number} seed */
export function reseed(seed) {
  state = seed;
}

/** Every load draws the same random numbers. @param {number} seed */
export function takeOverChance(seed) {
  reseed(seed);
  Math.random = random;
}
