import { inRanges, type Work } from '../work.js';

/** Mixes a whole number into a 32-bit hash. */
export function hash(seed: number, value: number): number {
  let mixed = Math.imul(seed ^ (seed >>> 16), 0x9e3779b1) + value + 1;
  mixed = Math.imul(mixed ^ (mixed >>> 16), 0x21f0aaad);
  mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
  return (mixed ^ (mixed >>> 15)) >>> 0;
}

/** The positions below `length`, in an order that depends only on `seed`. */
export function* shuffled(length: number, seed: number): Work<Int32Array> {
  const order = new Int32Array(length);
  const key = hash(seed, 0);
  yield* inRanges(length, (start, end) => {
    for (let position = start; position < end; position++) {
      const place = Math.floor((hash(key, position) / 2 ** 32) * (position + 1));
      order[position] = order[place];
      order[place] = position;
    }
  });
  return order;
}
