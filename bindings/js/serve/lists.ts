import type { Lists } from '../engine/types.js';
import type { Id, Recommendation } from '../types.js';

/** The entries of the engine's lists from `start` to `end`, with their ids. */
export function listOf<Item extends Id>(
  { indices, scores, ratings }: Lists,
  ids: readonly Id[],
  start = 0,
  end = indices.length,
): Recommendation<Item>[] {
  const list: Recommendation<Item>[] = [];
  for (let at = start; at < end; at++) {
    const item = ids[indices[at]] as Item;
    list.push(
      ratings.length > 0 ? { item, score: scores[at], rating: ratings[at] } : { item, score: scores[at] },
    );
  }
  return list;
}
