// Smaller copies of a model: one without the gaps that removals leave, and one that is safe to publish.

import { IdTable, sortedOrder } from '../data/ids.js';
import type { Module } from '../engine/engine.js';
import type { ModelHandle } from '../engine/types.js';
import { EngineModel } from '../model/engine-model.js';
import { finish, isAnyWorkPaused } from '../work.js';

/** A model is compacted once it has this many gaps, plus this share of its ids. So each removal bears a bounded part of the cost. */
const GAPS = { fewest: 64, share: 1 / 8 };

const indicesOf = ({ ids }: IdTable) => [...ids.keys()].filter((index) => ids[index] !== '');

const idsAt = ({ field, ids }: IdTable, indices: Int32Array) =>
  finish(
    IdTable.of(
      field,
      Array.from(indices, (index) => ids[index]),
    ),
  );

function reduced(
  model: EngineModel,
  reduce: (module: Module, copy: ModelHandle) => ReturnType<Module['compact']>,
): EngineModel {
  const copy = new EngineModel(model.engine, () => model.call((module, handle) => module.copy(handle)), {
    ...model.labels,
  });
  try {
    const kept = copy.call(reduce);
    const { labels } = copy;
    labels.users = idsAt(labels.users, kept.users);
    labels.items = idsAt(labels.items, kept.items);
    labels.attributes = idsAt(labels.attributes, kept.userAttributes);
    return copy;
  } catch (error) {
    copy.dispose();
    throw error;
  }
}

export function compacted(model: EngineModel): EngineModel {
  const { users, items } = model.labels;
  return reduced(model, (module, copy) => module.compact(copy, indicesOf(users), indicesOf(items)));
}

/** Its ids are sorted, because the order in which they came would show who touched what. */
export function published(model: EngineModel, minUsers: number): EngineModel {
  const { items } = model.labels;
  const indices = indicesOf(items);
  const order = finish(sortedOrder(indices.map((index) => items.ids[index])));
  return reduced(model, (module, copy) =>
    module.publish(
      copy,
      order.map((at) => indices[at]),
      minUsers,
    ),
  );
}

/** Frees what removed users and items took up, if that is enough to be worth it. */
export function closeGaps(model: EngineModel): void {
  const { users, items } = model.labels;
  const gaps = users.gaps.length + items.gaps.length;
  // Paused work holds indices, which this would change.
  if (gaps < GAPS.fewest + GAPS.share * (users.size + items.size) || isAnyWorkPaused()) return;
  try {
    model.adopt(compacted(model));
  } catch (error) {
    // Without the memory for a copy, the gaps stay. The removal itself has succeeded.
    if (!(error instanceof RangeError)) throw error;
  }
}
