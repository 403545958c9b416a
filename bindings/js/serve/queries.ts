// Turns the arguments of a model's methods into what the engine takes. The user's iterables and callbacks
// all run here, before any call into the engine.

import { readAttributeNames, readRating, readTime, readWeight } from '../data/fields.js';
import type { IdTable } from '../data/ids.js';
import type { Batch, ListOptions, Selection } from '../engine/types.js';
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
import type { EngineModel } from '../model/engine-model.js';
import type { Id } from '../types.js';

export const FILTERS = ['count', 'exclude', 'only', 'filter'];
export const SCORING = ['novelty', 'time'];
const RECOMMENDING = [...FILTERS, 'includeSeen', ...SCORING];
const WHO = "a user's id, a history such as [{ item, rating }], or { history, attributes }";

/** Collects stored users and visitors into one batch. */
export class Queries {
  readonly #users: number[] = [];
  /** Null for a visitor. */
  readonly #ids: (Id | null)[] = [];
  readonly #revision: number;
  #rows?: Record<'user' | 'item' | 'rating' | 'weight' | 'time', number[]>;
  #attributes?: Record<'user' | 'item', number[]>;

  constructor(readonly model: EngineModel) {
    this.#revision = model.revision;
  }

  add(who: unknown): this {
    if (typeof who === 'string' || typeof who === 'number') {
      this.#users.push(this.model.userIndex(who));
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

  #addEntry(given: unknown): void {
    const entry = typeof given === 'string' || typeof given === 'number' ? { item: given } : given;
    if (!isRecord(entry))
      throw invalid('the row', entry, "an item's id, or an object such as { item, rating }");
    const item = this.model.labels.items.find(entry.item);
    const [rating, weight, time] = [
      readRating(entry.rating),
      readWeight(entry.weight ?? 1),
      readTime(entry.time),
    ];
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
    for (const index of knownIndices('attributes', names, this.model.labels.attributes)) {
      attributes.user.push(this.#users.length);
      attributes.item.push(index);
    }
  }

  get batch(): Batch {
    const isCurrent = this.#revision === this.model.revision;
    const users = isCurrent
      ? this.#users
      : this.#ids.map((id) => (id === null ? -1 : this.model.userIndex(id)));
    return { users, rows: this.#rows, attributes: this.#attributes };
  }
}

export const batchOf = (model: EngineModel, who: unknown) => new Queries(model).add(who).batch;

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

export type Recommending = ListOptions & { time: number };

export function readRecommending(method: string, given: unknown, model: EngineModel): Recommending {
  const options = knownOptions(method, given, RECOMMENDING);
  const includeSeen = oneOf('includeSeen', options.includeSeen ?? false, [true, false]);
  const { novelty, time } = readScoring(options);
  const { count, exclude, only } = readSelection(options, model.labels.items);
  return { count, exclude, only, novelty, time, includeSeen, withRatings: model.predictsRatings };
}
