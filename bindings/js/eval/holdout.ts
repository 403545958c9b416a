// The one way to hold rows out at random. Each pair of user and item gets a random key, and the rows with the
// lowest keys are held out. So the repeats of a pair stay on one side, and the order of the rows does not matter.

import type { Interactions } from '../data/interactions.js';
import { groupedByUser, positionsWhere } from '../data/select.js';
import type { Id } from '../types.js';
import { inRanges, type Work } from '../work.js';

/** Whether the row at a position is held out. */
export type Holdout = (row: number) => boolean;

/** Mixes a whole number into a 32-bit hash. */
function hash(seed: number, value: number): number {
  let mixed = Math.imul(seed ^ (seed >>> 16), 0x9e3779b1) + value + 1;
  mixed = Math.imul(mixed ^ (mixed >>> 16), 0x21f0aaad);
  mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
  return (mixed ^ (mixed >>> 15)) >>> 0;
}

function* hashesOf(ids: readonly Id[], seed: number): Work<Uint32Array> {
  const hashes = new Uint32Array(ids.length).fill(hash(Math.floor(seed / 2 ** 32), seed >>> 0));
  yield* inRanges(ids.length, (start, end) => {
    for (let index = start; index < end; index++) {
      const text = String(ids[index]);
      for (let at = 0; at < text.length; at++) hashes[index] = hash(hashes[index], text.charCodeAt(at));
    }
  });
  return hashes;
}

export function* randomKeys(
  { userIds, itemIds, rows, length }: Interactions,
  seed: number,
): Work<Uint32Array> {
  const [users, items] = [yield* hashesOf(userIds, seed), yield* hashesOf(itemIds, seed)];
  const keys = new Uint32Array(length);
  yield* inRanges(length, (start, end) => {
    for (let row = start; row < end; row++) keys[row] = hash(users[rows.user[row]], items[rows.item[row]]);
  });
  return keys;
}

/** The highest of the `count` lowest keys. It sorts only those that share its leading bits, so that it can pause. */
function* highestOf(keys: Uint32Array, count: number): Work<number> {
  const SHIFT = 20;
  const sizes = new Int32Array(2 ** (32 - SHIFT));
  yield* inRanges(keys.length, (start, end) => {
    for (let row = start; row < end; row++) sizes[keys[row] >>> SHIFT]++;
  });
  let leading = 0;
  while (count > sizes[leading]) count -= sizes[leading++];
  const rows = yield* positionsWhere(keys.length, (row) => keys[row] >>> SHIFT === leading);
  return Uint32Array.from(rows, (row) => keys[row]).sort()[count - 1];
}

/** About `share` of `length` rows, leaving at least one on each side. */
export const countOf = (share: number, length: number) =>
  Math.min(Math.max(Math.round(share * length), 1), length - 1);

/** The rows from rank `start` to `end` by key, widened to whole pairs, unless that would be all or none of them. */
export function* randomPart(keys: Uint32Array, start: number, end: number): Work<Holdout> {
  const above = start === 0 ? -1 : yield* highestOf(keys, start);
  let upTo = yield* highestOf(keys, end);
  if (start === 0 && !keys.some((key) => key > upTo)) upTo--;
  const isHeld = (key: number) => key > above && key <= upTo;
  if (!keys.some(isHeld))
    throw new RangeError('The data has too few distinct pairs of user and item to hold that many parts out.');
  return (row) => isHeld(keys[row]);
}

/** The same share of each user's rows, leaving each at least one. */
export function* randomPartOfEachUser(table: Interactions, keys: Uint32Array, share: number): Work<Holdout> {
  const { grouped, starts } = yield* groupedByUser(table, keys);
  const limits = table.userIds.map((_, user) => {
    const own = grouped.subarray(starts[user], starts[user + 1]).sort();
    return own.length < 2 ? -1 : Math.min(own[countOf(share, own.length) - 1], own.at(-1)! - 1);
  });
  return (row) => keys[row] <= limits[table.rows.user[row]];
}
