import type { Interactions } from '../data/interactions.js';
import { gathered } from '../data/select.js';
import type { Batch } from '../engine/types.js';
import type { Id } from '../types.js';
import { finish, inRanges, type Work } from '../work.js';
import type { EngineModel } from './engine-model.js';

function* indicesOf(ids: readonly Id[], find: (id: Id) => number): Work<Int32Array> {
  const indices = new Int32Array(ids.length);
  yield* inRanges(ids.length, (start, end) => {
    for (let at = start; at < end; at++) indices[at] = find(ids[at]);
  });
  return indices;
}

/** Replaces each -1 in `indices` by the next index from `count` up, and returns the ids that those stand for. */
function numberUnknown(indices: Int32Array, ids: readonly Id[], count: number): Id[] {
  const unknown: Id[] = [];
  for (let at = 0; at < indices.length; at++)
    if (indices[at] < 0) indices[at] = count + unknown.push(ids[at]) - 1;
  return unknown;
}

/**
 * `table` in the indices that the model has when this returns. Unknown users are -1, and unknown items are
 * numbered after the model's own, up to `items`.
 */
export function* translate(
  model: EngineModel,
  table: Interactions,
  findUser = (id: Id) => model.userIndex(id),
) {
  const { revision } = model;
  const { items } = model.labels;
  function* lookUp(): Work<[Int32Array, Int32Array]> {
    return [
      yield* indicesOf(table.userIds, findUser),
      yield* indicesOf(table.itemIds, (id) => items.find(id)),
    ];
  }
  const found = yield* lookUp();
  // The second try has no pauses, so that frequent updates cannot starve it.
  const [users, itemIndices] = revision === model.revision ? found : finish(lookUp());
  const newItems = numberUnknown(itemIndices, table.itemIds, items.ids.length);
  const batch = {
    users,
    rows: { ...table.rows, item: finish(gathered(itemIndices, table.rows.item)) },
  } satisfies Batch;
  return { batch, newItems, items: items.ids.length + newItems.length };
}
