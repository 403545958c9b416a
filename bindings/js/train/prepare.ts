import { readAttributeNames, readId } from '../data/fields.js';
import { IdTable, sortedOrder } from '../data/ids.js';
import type { Interactions } from '../data/interactions.js';
import { positionsWhere } from '../data/select.js';
import type { Module } from '../engine/engine.js';
import { invalid, isRecord, located, show } from '../errors.js';
import type { Labels } from '../model/engine-model.js';
import type { Id } from '../types.js';
import { inRanges, type Work } from '../work.js';
import type { Plan } from './options.js';

/** All that the engine needs to train but the rows and the options, and the ids that its indices stand for. */
interface Prepared {
  data: Parameters<Module['startTraining']>[1];
  ids: Pick<Labels, 'users' | 'items' | 'attributes'>;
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

/** `listed` are the table's ids, which may have gaps. */
function* prepareSide(field: 'user' | 'item', listed: readonly Id[], given: unknown) {
  const codes = yield* positionsWhere(listed.length, (code) => listed[code] !== '');
  const seen = codes.length === listed.length ? listed : listed.filter((id) => id !== '');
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
  const indices = new Int32Array(listed.length).fill(-1);
  for (let at = 0; at < codes.length; at++) indices[codes[at]] = ranks[at];
  return { ids: yield* IdTable.of(field, sorted), indices, attributeNames, attributes: { user, item } };
}

/**
 * Numbers the users, the items and their attributes in sorted order. The order of the rows then changes
 * nothing in the model, and the order of a published model's items tells nothing of who touched them first.
 */
export function* prepare(table: Interactions, plan: Plan): Work<Prepared> {
  const users = yield* prepareSide('user', table.userIds, plan.userAttributes);
  const items = yield* prepareSide('item', table.itemIds, plan.itemAttributes);
  return {
    data: {
      algorithm: plan.algorithm,
      users: users.ids.ids.length,
      items: items.ids.ids.length,
      userAttributes: users.attributeNames.length,
      itemAttributes: items.attributeNames.length,
      userIndices: users.indices,
      itemIndices: items.indices,
      attributesByUser: users.attributes,
      attributesByItem: items.attributes,
    },
    ids: {
      users: users.ids,
      items: items.ids,
      attributes: yield* IdTable.of('attribute', users.attributeNames),
    },
  };
}
