// Turns the people that a call names into what the engine takes.

import {
  readAttributeNames,
  readRating,
  readTime,
  readWeight,
  requireNamedRating,
  requireThumb,
} from '../data/fields.js';
import type { Batch } from '../engine/types.js';
import { invalid, isIterable, isRecord, knownOptions, located } from '../errors.js';
import { checkLimit } from '../limits.js';
import type { ServedModel } from '../model/engine-model.js';
import type { GivenId } from '../types.js';
import { knownIndices } from './options.js';

const isId = (value: unknown): value is GivenId =>
  typeof value === 'string' || typeof value === 'number' || typeof value === 'bigint';

const WHO = "a user's id, a history such as [{ item, rating }], or { history, attributes }";

/** Collects stored users and visitors into one batch. */
export class Queries {
  readonly #users: number[] = [];
  /** Null for a visitor. */
  readonly #ids: (GivenId | null)[] = [];
  readonly #revision: number;
  #rows?: Record<'user' | 'item' | 'rating' | 'weight' | 'time', number[]>;
  #attributes?: Record<'user' | 'item', number[]>;

  constructor(readonly model: ServedModel) {
    this.#revision = model.revision;
  }

  add(who: unknown): this {
    if (isId(who)) {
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
        if (count === 1) requireNamedRating(entry, true);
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
    const entry = isId(given) ? { item: given } : given;
    if (!isRecord(entry))
      throw invalid('the row', entry, "an item's id, or an object such as { item, rating }");
    const item = this.model.labels.items.find(entry.item);
    const [rating, weight, time] = [
      readRating(entry.rating),
      readWeight(entry.weight ?? 1),
      readTime(entry.time),
    ];
    if (this.model.hasOnlyThumbs) requireThumb(rating);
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

export const batchOf = (model: ServedModel, who: unknown) => new Queries(model).add(who).batch;
