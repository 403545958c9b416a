import { checkLimit } from '../limits.js';
import type { Id } from '../types.js';
import { inRanges, ROWS_PER_PAUSE, type Work } from '../work.js';
import { readId } from './fields.js';

/** The number that a string of up to nine digits spells, unless it has a leading zero; else the value itself. */
function spelled(id: unknown): unknown {
  if (typeof id !== 'string' || id.length > 9 || id === '' || (id.length > 1 && id[0] === '0')) return id;
  let number = 0;
  for (let at = 0; at < id.length; at++) {
    const digit = id.charCodeAt(at) - 48;
    if (digit < 0 || digit > 9) return id;
    number = 10 * number + digit;
  }
  return number;
}

/** What makes two ids one: a string that spells a number exactly as JavaScript would is that number. */
function keyOf(id: Id): Id {
  if (typeof id === 'number' || id.charCodeAt(0) > 57) return id;
  const number = Number(id);
  return Number.isFinite(number) && String(number) === id ? number : id;
}

/** Numbers first, by value, then strings by code unit. */
function compareKeys(a: Id, b: Id): number {
  if (typeof a !== typeof b) return typeof a === 'number' ? -1 : 1;
  return a < b ? -1 : 1;
}

/** Gives each distinct id a dense index, and remembers the id as it was first given. */
export class IdTable {
  readonly ids: Id[] = [];
  /** The indices whose ids were removed. Each holds an empty string. */
  readonly gaps: number[] = [];
  /** Index + 1 for small whole numbers, the usual kind of id, where an array is several times faster than a Map. */
  #direct = new Int32Array(0);
  readonly #directLimit: number;
  readonly #others = new Map<Id, number>();

  /** `expected` is about how many ids will be looked up; it only affects speed. */
  constructor(
    readonly field: 'user' | 'item' | 'attribute',
    expected = 0,
  ) {
    this.#directLimit = Math.min(4 * expected + 64, 1 << 24);
  }

  /** A table in which each of `ids` has its position as its index. With `hasGaps`, an empty string is a gap. */
  static *of(field: IdTable['field'], ids: ArrayLike<unknown>, hasGaps = false): Work<IdTable> {
    const table = new IdTable(field, ids.length);
    yield* inRanges(ids.length, (start, end) => {
      for (let index = start; index < end; index++) {
        if (hasGaps && ids[index] === '') table.gaps.push(table.ids.push('') - 1);
        else if (table.#addKnown(ids[index]) !== index)
          throw new TypeError(`The ${field} id ${JSON.stringify(ids[index])} is listed twice.`);
      }
    });
    return table;
  }

  get size(): number {
    return this.ids.length - this.gaps.length;
  }

  /** A saved model may have numbers too large to be accepted as new ids. */
  #addKnown(id: unknown): number {
    return Number.isFinite(id) && this.#get(id) < 0 ? this.#append(id as number) : this.add(id);
  }

  #isDirect(key: unknown): key is number {
    return typeof key === 'number' && key >>> 0 === key && key < this.#directLimit;
  }

  #get(key: unknown): number {
    if (!this.#isDirect(key)) return this.#others.get(key as Id) ?? -1;
    return key < this.#direct.length ? this.#direct[key] - 1 : -1;
  }

  #set(key: Id, index: number): void {
    if (!this.#isDirect(key))
      return void (index < 0 ? this.#others.delete(key) : this.#others.set(key, index));
    if (key >= this.#direct.length) {
      const larger = new Int32Array(Math.min(2 * key + 16, this.#directLimit));
      larger.set(this.#direct);
      this.#direct = larger;
    }
    this.#direct[key] = index + 1;
  }

  /** The index of `id`, or -1. Throws for a value that is not an id. */
  find(id: unknown): number {
    // A Map is slow to hash a string that it has not met, as each one cut from a file is.
    const index = this.#get(spelled(id));
    return index >= 0 ? index : this.#get(keyOf(readId(this.field, id)));
  }

  /** The index of `id`, which is added if it is new. */
  add(id: unknown): number {
    const index = this.find(id);
    return index >= 0 ? index : this.#append(readId(this.field, id));
  }

  /** Writes the indices of known small whole ids, from `row` on, and returns the row of the first other id. */
  findSmall(column: ArrayLike<unknown>, indices: Int32Array, row: number, end: number): number {
    for (const direct = this.#direct; row < end; row++) {
      const id = column[row];
      const known = typeof id === 'number' && id >>> 0 === id && id < direct.length ? direct[id] : 0;
      if (known === 0) break;
      indices[row] = known - 1;
    }
    return row;
  }

  #append(id: Id): number {
    const index = this.ids.length;
    checkLimit(`${this.field}s`, index + 1, `distinct ${this.field}s`);
    this.ids.push(id);
    this.#index(id, index);
    return index;
  }

  /** Files an id under its key, and under its own spelling so that looking it up again needs no parsing. */
  #index(id: Id, index: number): void {
    const key = keyOf(id);
    this.#set(key, index);
    if (key !== spelled(id)) this.#set(id, index);
  }

  /** Drops the id at `index`. The other ids keep their indices. */
  remove(index: number): void {
    this.#index(this.ids[index], -1);
    this.ids[index] = '';
    this.gaps.push(index);
  }
}

/** The positions of distinct `ids` in sorted order: a merge sort, because the built-in one cannot pause. */
export function* sortedOrder(ids: ArrayLike<Id>): Work<Int32Array> {
  const keys: Id[] = [];
  let order = new Int32Array(ids.length);
  let merged = new Int32Array(ids.length);
  let isSorted = true;
  yield* inRanges(ids.length, (start, end) => {
    for (let index = start; index < end; index++) {
      keys.push(keyOf(ids[(order[index] = index)]));
      isSorted &&= index === 0 || compareKeys(keys[index - 1], keys[index]) < 0;
    }
  });
  if (isSorted) return order;
  let [left, middle, right, last] = [0, 0, 0, 0];
  for (let run = 1; run < ids.length; run *= 2, [order, merged] = [merged, order]) {
    for (let start = 0; start < ids.length; start += 4 * ROWS_PER_PAUSE) {
      const end = Math.min(start + 4 * ROWS_PER_PAUSE, ids.length);
      for (let to = start; to < end; to++) {
        if ((to & (2 * run - 1)) === 0) {
          left = to;
          right = middle = Math.min(to + run, ids.length);
          last = Math.min(to + 2 * run, ids.length);
        }
        const takesLeft =
          right === last || (left < middle && compareKeys(keys[order[left]], keys[order[right]]) < 0);
        merged[to] = order[takesLeft ? left++ : right++];
      }
      yield;
    }
  }
  return order;
}
