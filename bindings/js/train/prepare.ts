import { readDescriptions } from '../data/descriptions.js';
import { IdTable, sortedOrder } from '../data/ids.js';
import type { Interactions } from '../data/interactions.js';
import { positionsWhere } from '../data/select.js';
import type { Module } from '../engine/engine.js';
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

/** As rows in order of item. `words` is by the item's position before sorting. */
function* wordRows(words: Id[][], ranks: Int32Array) {
  const byRank = new Array<Id[] | undefined>(words.length > 0 ? ranks.length : 0);
  words.forEach((hashes, holder) => (byRank[ranks[holder]] = hashes));
  const [user, item]: number[][] = [[], []];
  yield* inRanges(byRank.length, (start, end) => {
    for (let rank = start; rank < end; rank++) {
      for (const hash of byRank[rank] ?? []) {
        user.push(rank);
        item.push(hash as number);
      }
    }
  });
  return { user, item };
}

/** `listed` are the table's ids, which may have gaps. */
function* prepareSide(field: 'user' | 'item', listed: readonly Id[], given: unknown, texts?: unknown) {
  const codes = yield* positionsWhere(listed.length, (code) => listed[code] !== '');
  const seen = codes.length === listed.length ? listed : listed.filter((id) => id !== '');
  const names = new IdTable('attribute');
  const holders: Set<number>[] = [];
  let all: ArrayLike<Id> = seen;
  const described = yield* readDescriptions(`${field}Attributes`, given, seen);
  const written = yield* readDescriptions('itemText', texts, seen);
  const words: Id[][] = [];
  if (described.length + written.length > 0) {
    const ids = yield* IdTable.of(field, seen);
    yield* inRanges(described.length, (start, end) => {
      for (const [id, list] of described.slice(start, end)) {
        const holder = ids.add(id);
        for (const name of list) (holders[names.add(name)] ??= new Set()).add(holder);
      }
    });
    yield* inRanges(written.length, (start, end) => {
      for (const [id, hashes] of written.slice(start, end)) words[ids.add(id)] = hashes;
    });
    all = ids.ids;
  }
  const [sorted, ranks] = yield* sortIds(all);
  // Those with one holder get no weights, so they go last.
  const [inOrder] = yield* sortIds(names.ids);
  const isShared = (name: Id) => holders[names.find(name)].size > 1;
  const attributeNames = [...inOrder.filter(isShared), ...inOrder.filter((name) => !isShared(name))];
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
  return {
    ids: yield* IdTable.of(field, sorted),
    indices,
    attributeNames,
    attributes: { user, item },
    words: yield* wordRows(words, ranks),
  };
}

/**
 * Numbers the users, the items and their attributes in sorted order. The order of the rows then changes
 * nothing in the model, and the order of a published model's items tells nothing of who touched them first.
 */
export function* prepare(table: Interactions, plan: Plan): Work<Prepared> {
  const users = yield* prepareSide('user', table.userIds, plan.userAttributes);
  const items = yield* prepareSide('item', table.itemIds, plan.itemAttributes, plan.itemText);
  return {
    data: {
      algorithm: plan.algorithm,
      users: users.ids.ids.length,
      items: items.ids.ids.length,
      userAttributes: users.attributeNames.length,
      itemAttributes: items.attributeNames.length,
      itemAttributeKeys: items.attributeNames as number[],
      userIndices: users.indices,
      itemIndices: items.indices,
      attributesByUser: users.attributes,
      attributesByItem: items.attributes,
      wordsByItem: items.words,
    },
    ids: {
      users: users.ids,
      items: items.ids,
      attributes: yield* IdTable.of('attribute', users.attributeNames),
    },
  };
}
