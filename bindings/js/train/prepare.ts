import { readId } from '../data/fields.js';
import { IdTable, sortedOrder } from '../data/ids.js';
import { Interactions } from '../data/interactions.js';
import { gathered } from '../data/select.js';
import type { EngineAttributes } from '../engine/shapes.js';
import { invalid, isRecord, located, show } from '../errors.js';
import { readAttributeNames } from '../model/queries.js';
import type { Id } from '../types.js';
import { inRanges, type Work } from '../work.js';
import type { Plan } from './options.js';

/** The users or the items of a training. */
export interface PreparedSide {
  ids: IdTable;
  attributeNames: Id[];
  attributes: EngineAttributes;
}

/** Sorts `ids`, and gives each one's new index. */
function* sortIds(ids: readonly Id[]): Work<[sorted: Id[], ranks: Int32Array]> {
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

function* prepareSide(
  field: 'user' | 'item',
  seen: readonly Id[],
  given: unknown,
): Work<[PreparedSide, ranks: Int32Array]> {
  const names = new IdTable('attribute');
  let all = seen;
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
  return [{ ids: yield* IdTable.of(field, sorted), attributeNames, attributes }, ranks];
}

/**
 * Numbers the users, the items and their attributes in sorted order. The order of the rows then changes
 * nothing in the model, and the order of a published model's items tells nothing of who touched them first.
 */
export function* prepare(
  table: Interactions,
  plan: Plan,
  mayOverwrite: boolean,
): Work<{ table: Interactions; users: PreparedSide; items: PreparedSide }> {
  const [users, userRanks] = yield* prepareSide('user', table.userIds, plan.userAttributes);
  const [items, itemRanks] = yield* prepareSide('item', table.itemIds, plan.itemAttributes);
  const { user, item } = table.rows;
  const rows = {
    ...table.rows,
    user: yield* gathered(userRanks, user, mayOverwrite ? user : undefined),
    item: yield* gathered(itemRanks, item, mayOverwrite ? item : undefined),
  };
  return { table: new Interactions(users.ids.ids, items.ids.ids, rows), users, items };
}
