import { readId } from '../data/fields.js';
import { IdTable, sortedOrder } from '../data/ids.js';
import type { Interactions } from '../data/interactions.js';

import type { EngineAttributes } from '../engine/shapes.js';
import { invalid, isRecord, located, show } from '../errors.js';
import { readAttributeNames } from '../model/queries.js';
import type { Id } from '../types.js';
import { inRanges, type Work } from '../work.js';
import type { CopiedColumns } from './copy.js';
import type { Plan } from './options.js';

/** The users or the items of a training. */
export interface PreparedSide {
  ids: IdTable;
  /** The index in `ids` for each value in the table's column. */
  numbers: Int32Array;
  attributeNames: Id[];
  attributes: EngineAttributes;
}

/** Sorts `ids`, and gives each one's new index. */
function* sortIds(ids: ArrayLike<Id>): Work<[sorted: Id[], ranks: Int32Array]> {
  const order = yield* sortedOrder(ids);
  const sorted: Id[] = [];
  const ranks = new Int32Array(ids.length);
  yield* inRanges(ids.length, (start, end) => {
    for (let rank = start; rank < end; rank++) ranks[order[rank]] = sorted.push(ids[order[rank]]) - 1;
  });
  return [sorted, ranks];
}

/** Adds the holders to `ids`, and returns each attribute's holders. */
function* readAttributes(
  given: unknown,
  ids: IdTable,
  names: IdTable,
  isNumeric: boolean,
): Work<Set<number>[]> {
  const option = `${ids.field}Attributes`;
  if (!(given instanceof Map) && !isRecord(given))
    throw invalid(option, given, "an object such as { id: ['a', 'b'] }");
  const entries: [unknown, unknown][] = given instanceof Map ? [...given] : Object.entries(given);
  const holders: Set<number>[] = [];
  yield* inRanges(entries.length, (start, end) => {
    for (const [key, list] of entries.slice(start, end)) {
      try {
        // An object's keys are strings even where its ids are numbers.
        const holder = ids.add(
          isNumeric && String(Number(key)) === key ? Number(key) : readId(ids.field, key),
        );
        for (const name of readAttributeNames(list)) (holders[names.add(name)] ??= new Set()).add(holder);
      } catch (error) {
        throw located(`${option}[${show(key)}]`, error);
      }
    }
  });
  return holders;
}

/** The ranks of `ids`, which are in order, each at the position of its id. */
function byId(ids: Int32Array, ranks: Int32Array): Int32Array {
  const numbers = new Int32Array(ids.at(-1)! + 1);
  for (let index = 0; index < ids.length; index++) numbers[ids[index]] = ranks[index];
  return numbers;
}

function* prepareSide(
  field: 'user' | 'item',
  seen: readonly Id[] | Int32Array,
  given: unknown,
): Work<PreparedSide> {
  const names = new IdTable('attribute');
  let all: ArrayLike<Id> = seen;
  let holders: Set<number>[] = [];
  if (given !== undefined) {
    const ids = yield* IdTable.of(field, seen);
    holders = yield* readAttributes(
      given,
      ids,
      names,
      seen.every((id) => typeof id === 'number'),
    );
    all = ids.ids;
  }
  const [sorted, ranks] = yield* sortIds(all);
  // An attribute that one user alone has says nothing about anyone else, and would single them out in a published model.
  const fewest = field === 'user' ? 2 : 1;
  const [attributeNames] = yield* sortIds(names.ids.filter((_, index) => holders[index].size >= fewest));
  const [user, item]: number[][] = [[], []];
  for (const [attribute, name] of attributeNames.entries()) {
    for (const holder of holders[names.find(name)]) {
      user.push(ranks[holder]);
      item.push(attribute);
    }
    yield;
  }
  const attributes = { user, item, rows: sorted.length, columns: attributeNames.length };
  const numbers = seen instanceof Int32Array ? byId(seen, ranks) : ranks;
  return { ids: yield* IdTable.of(field, sorted), numbers, attributeNames, attributes };
}

/**
 * Numbers the users, the items and their attributes in sorted order. The order of the rows then changes
 * nothing in the model, and the order of a published model's items tells nothing of who touched them first.
 */
export function* prepare(
  table: Interactions | CopiedColumns,
  plan: Plan,
): Work<Record<'users' | 'items', PreparedSide>> {
  return {
    users: yield* prepareSide('user', table.userIds, plan.userAttributes),
    items: yield* prepareSide('item', table.itemIds, plan.itemAttributes),
  };
}
