// Turns the arguments of a model's methods into what the engine takes. The user's iterables and callbacks
// all run here, before any call into the engine.

import { readRating, readTime, readWeight } from '../data/fields.js';
import type { IdTable } from '../data/ids.js';
import type { Batch, Selection } from '../engine/shapes.js';
import {
  integerIn,
  invalid,
  isIterable,
  isRecord,
  knownOptions,
  located,
  numberIn,
  oneOf,
} from '../errors.js';
import { checkLimit } from '../limits.js';
import type { Id } from '../types.js';
import type { Served } from './served.js';

export const FILTERS = ['count', 'exclude', 'only', 'filter'];
export const SCORING = ['novelty', 'time'];
const RECOMMENDING = [...FILTERS, 'includeSeen', ...SCORING];
const WHO = "a user's id, a history such as [{ item, rating }], or { history, attributes }";

export function readAttributeNames(list: unknown): string[] {
  if (Array.isArray(list) && list.every((name) => typeof name === 'string' && name !== ''))
    return list as string[];
  throw invalid('attributes', list, "an array of non-empty strings, such as ['f', 'age:25-34']");
}

/** Collects stored users and visitors into one batch. */
export class People {
  readonly #users: number[] = [];
  /** Null for a visitor. */
  readonly #ids: (Id | null)[] = [];
  readonly #revision: number;
  #rows?: Record<'user' | 'item' | 'rating' | 'weight' | 'time', number[]>;
  #attributes?: Record<'user' | 'item', number[]>;

  constructor(readonly served: Served) {
    this.#revision = served.revision;
  }

  add(who: unknown): this {
    if (typeof who === 'string' || typeof who === 'number') {
      this.#users.push(this.served.userIndex(who));
      this.#ids.push(who);
      return this;
    }
    if (!isIterable(who) && !isRecord(who)) throw invalid('The user', who, WHO);
    const { history = [], attributes } = isIterable(who)
      ? { history: who }
      : knownOptions('A visitor', who, ['history', 'attributes']);
    if (!isIterable(history)) throw invalid('history', history, 'a list such as [{ item, rating }]');
    let count = 0;
    for (const entry of history) {
      checkLimit('rows', ++count, 'rows in a history');
      try {
        this.#addEntry(entry);
      } catch (error) {
        throw located(`Row ${count - 1} of the history (counting from 0)`, error);
      }
    }
    if (attributes !== undefined) this.#addAttributes(readAttributeNames(attributes));
    this.#users.push(-1);
    this.#ids.push(null);
    return this;
  }

  #addEntry(entry: unknown): void {
    if (!isRecord(entry)) throw invalid('the row', entry, 'an object such as { item, rating }');
    const item = this.served.labels.items.find(entry.item);
    const [rating, weight, time] = [readRating(entry.rating), readWeight(entry.weight), readTime(entry.time)];
    if (item < 0) return;
    const rows = (this.#rows ??= { user: [], item: [], rating: [], weight: [], time: [] });
    rows.user.push(this.#users.length);
    rows.item.push(item);
    rows.rating.push(rating);
    rows.weight.push(weight);
    rows.time.push(time);
  }

  #addAttributes(names: string[]): void {
    const attributes = (this.#attributes ??= { user: [], item: [] });
    for (const index of knownIndices('attributes', names, this.served.labels.attributes)) {
      attributes.user.push(this.#users.length);
      attributes.item.push(index);
    }
  }

  get batch(): Batch {
    const columns = this.served.labels.attributes.ids.length;
    const attributes = this.#attributes && { ...this.#attributes, rows: this.#users.length, columns };
    const isCurrent = this.#revision === this.served.revision;
    const users = isCurrent
      ? this.#users
      : this.#ids.map((id) => (id === null ? -1 : this.served.userIndex(id)));
    return { users, rows: this.#rows, attributes };
  }
}

function knownIndices(name: string, ids: unknown, table: IdTable): number[] {
  if (!isIterable(ids)) throw invalid(name, ids, `a list of ${table.field} ids`);
  const indices: number[] = [];
  for (const id of ids) {
    try {
      const index = table.find(id);
      if (index >= 0) indices.push(index);
    } catch (error) {
      throw located(name, error);
    }
  }
  return indices;
}

export function readSelection(
  { count = 10, exclude, only, filter }: Record<string, unknown>,
  table: IdTable,
): Selection {
  const selection = {
    count: Math.min(integerIn('count', count, 0), table.ids.length),
    exclude: exclude === undefined ? undefined : knownIndices('exclude', exclude, table),
    only: only === undefined ? undefined : knownIndices('only', only, table),
  };
  if (filter === undefined) return selection;
  if (typeof filter !== 'function') throw invalid('filter', filter, 'a function from an id to a boolean');
  const passed: number[] = [];
  for (let at = 0, end = (selection.only ?? table.ids).length; at < end; at++) {
    const index = selection.only ? selection.only[at] : at;
    if (table.ids[index] === '') continue;
    const verdict = (filter as (id: Id) => unknown)(table.ids[index]);
    if (verdict instanceof Promise)
      throw new TypeError('filter returned a Promise, but must return a boolean: it cannot be async.');
    if (verdict) passed.push(index);
  }
  return { ...selection, only: passed };
}

export function readScoring({ novelty = 0, time }: Record<string, unknown>): {
  novelty: number;
  time: number;
} {
  return { novelty: numberIn('novelty', novelty, 0, 1), time: readTime(time) };
}

export function readRecommending(method: string, given: unknown, items: IdTable) {
  const options = knownOptions(method, given, RECOMMENDING);
  const includeSeen = oneOf('includeSeen', options.includeSeen ?? false, [true, false]);
  const { novelty, time } = readScoring(options);
  const { count, exclude, only } = readSelection(options, items);
  return { count, exclude, only, novelty, time, includeSeen };
}
