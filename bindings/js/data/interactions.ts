import { checkLimit, limits } from '../limits.js';
import type { Id, Row } from '../types.js';
import { readRating, readWeight } from './fields.js';
import { IdTable } from './ids.js';

/** Rows as the engine takes them: ids as indices, NaN for an absent value, and no column where all are absent. */
export interface IndexedRows {
  user: Int32Array;
  item: Int32Array;
  rating?: Float32Array | Float64Array;
  weight?: Float32Array | Float64Array;
  /** Milliseconds since 1970. */
  time?: Float64Array;
}

/** @internal */
export const rowName = (index: number) => `Row ${index} (counting from 0)`;

/** A checked, compact table of interactions, as `readRatings` and `split` return it. It iterates as rows. */
export class Interactions<User extends Id = Id, Item extends Id = Id> implements Iterable<Row<User, Item>> {
  readonly length: number;

  /** @internal */
  constructor(
    /** @internal */ readonly userIds: readonly User[],
    /** @internal */ readonly itemIds: readonly Item[],
    /** @internal */ readonly rows: IndexedRows,
  ) {
    this.length = rows.user.length;
  }

  /** Each row has only the fields that were given. `time` is a `Date`. */
  *[Symbol.iterator](): Generator<Row<User, Item> & { time?: Date }> {
    const { user, item, rating, weight, time } = this.rows;
    for (let index = 0; index < this.length; index++) {
      const row: Row<User, Item> & { time?: Date } = {
        user: this.userIds[user[index]],
        item: this.itemIds[item[index]],
      };
      if (rating && !Number.isNaN(rating[index])) row.rating = rating[index];
      if (weight && !Number.isNaN(weight[index])) row.weight = weight[index];
      if (time && !Number.isNaN(time[index])) row.time = new Date(time[index]);
      yield row;
    }
  }
}

/** @internal Collects rows one at a time. `add` throws an error that names the field; the caller adds the place. */
export class InteractionsBuilder {
  length = 0;
  readonly #users: IdTable;
  readonly #items: IdTable;
  #user: Int32Array;
  #item: Int32Array;
  #rating?: IndexedRows['rating'];
  #weight?: IndexedRows['weight'];
  #time?: Float64Array;

  /** `expected` is the number of rows, where that is known. Where it is not, a `guess` speeds up the ids. */
  constructor(expected = 0, guess = expected) {
    checkLimit('rows', expected, 'rows');
    this.#users = new IdTable('user', guess);
    this.#items = new IdTable('item', guess);
    this.#user = new Int32Array(expected);
    this.#item = new Int32Array(expected);
  }

  /** `time` is what `readTime` returns: milliseconds since 1970, or NaN. */
  add(user: unknown, item: unknown, rating: unknown, weight: unknown, time: number): void {
    const index = this.length;
    if (index === this.#user.length) this.#grow();
    this.#user[index] = this.#users.add(user);
    this.#item[index] = this.#items.add(item);
    if (rating !== undefined && rating !== null)
      (this.#rating ??= this.#column())[index] = readRating(rating);
    if (weight !== undefined && weight !== null)
      (this.#weight ??= this.#column())[index] = readWeight(weight);
    if (!Number.isNaN(time)) (this.#time ??= this.#column())[index] = time;
    this.length++;
  }

  #column(): Float64Array {
    return new Float64Array(this.#user.length).fill(NaN);
  }

  #grow(): void {
    checkLimit('rows', this.length + 1, 'rows');
    const capacity = Math.min(2 * this.length + 16, limits.rows);
    const copied = <Column extends Int32Array | Float32Array | Float64Array>(from: Column, to: Column) => (
      to.set(from),
      to
    );
    this.#user = copied(this.#user, new Int32Array(capacity));
    this.#item = copied(this.#item, new Int32Array(capacity));
    this.#rating &&= copied(this.#rating, this.#column());
    this.#weight &&= copied(this.#weight, this.#column());
    this.#time &&= copied(this.#time, this.#column());
  }

  build<User extends Id = Id, Item extends Id = Id>(): Interactions<User, Item> {
    return new Interactions(this.#users.ids as User[], this.#items.ids as Item[], {
      user: this.#user.subarray(0, this.length),
      item: this.#item.subarray(0, this.length),
      rating: this.#rating?.subarray(0, this.length),
      weight: this.#weight?.subarray(0, this.length),
      time: this.#time?.subarray(0, this.length),
    });
  }
}
