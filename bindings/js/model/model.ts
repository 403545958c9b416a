/// <reference lib="esnext.disposable" preserve="true" />

import type { Algorithm } from '../algorithms.js';
import { readTime } from '../data/fields.js';
import { readData } from '../data/read.js';
import type { Batch, Lists } from '../engine/shapes.js';
import { invalid, isIterable, knownOptions, located, show } from '../errors.js';
import type { ModelOptions } from '../train/option-types.js';
import type {
  Data,
  Explanation,
  Filters,
  Id,
  Recommendation,
  RecommendOptions,
  SaveOptions,
  ScoreOptions,
  Time,
  Who,
} from '../types.js';
import { finish, inSlices, ROWS_PER_PAUSE, type Work } from '../work.js';
import { FILTERS, People, readRecommending, readScoring, readSelection, SCORING } from './queries.js';
import { save } from './saving.js';
import type { Served } from './served.js';

/**
 * A trained model, from `train`, `load` or `fromFactors`. `who` is always a user's id, a visitor's history
 * `[{ item, rating }]`, or `{ history, attributes }`; an unknown user gets what people like in general.
 */
export class Model<User extends Id = Id, Item extends Id = Id> {
  readonly #served: Served;
  #users?: readonly User[];
  #items?: readonly Item[];

  /** @internal */
  constructor(served: Served) {
    this.#served = served;
  }

  /** @internal */
  static servedBy(model: unknown): Served {
    if (model instanceof Model) return model.#live;
    throw invalid('The model', model, 'a model from train, load or fromFactors');
  }

  /** Throws once the model is disposed. */
  get #live(): Served {
    void this.#served.handle;
    return this.#served;
  }

  #batchOf(who: Who): Batch {
    return new People(this.#live).add(who).batch;
  }

  #knownItem(item: Id): number {
    const index = this.#live.labels.items.find(item);
    if (index >= 0) return index;
    throw new RangeError(
      `The model does not know the item ${show(item)}. Check with hasItem, or add it with update.`,
    );
  }

  get #rater(): Served {
    if (this.#live.predicts) return this.#served;
    throw new TypeError(
      `This "${this.algorithm}" model only ranks: it cannot predict ratings. Use recommend, or train "auto" on rows that have a rating.`,
    );
  }

  get algorithm(): Algorithm {
    return this.options.algorithm!;
  }

  /** The options that it was trained with, defaults filled in. Attributes, validation and callbacks are not kept. */
  get options(): Readonly<ModelOptions> {
    return this.#live.labels.options;
  }

  /** False for a model that only ranks, whose `predict` throws. */
  get predictsRatings(): boolean {
    return this.#live.predicts;
  }

  /** Largest first, for `svd` and `auto`; empty for the others. */
  get singularValues(): Float32Array {
    return this.#live.description.singularValues.slice();
  }

  /** Sorted, followed by those that `update` added. */
  get users(): readonly User[] {
    const { ids } = this.#live.labels.users;
    return (this.#users ??= Object.freeze(ids.filter((id) => id !== '') as User[]));
  }

  /** Sorted, followed by those that `update` added. */
  get items(): readonly Item[] {
    const { ids } = this.#live.labels.items;
    return (this.#items ??= Object.freeze(ids.slice() as Item[]));
  }

  hasUser(id: Id): boolean {
    return this.#live.labels.users.find(id) >= 0;
  }

  hasItem(id: Id): boolean {
    return this.#live.labels.items.find(id) >= 0;
  }

  /** The best items for someone, best first, leaving out those in their history. */
  recommend(who: Who, options?: RecommendOptions<Item>): Recommendation<Item>[] {
    const query = readRecommending('recommend', options, this.#live.labels.items);
    return finish(this.#lists(this.#batchOf(who), query))[0];
  }

  /** One list per user, in the same order, in one fast pass that lets the page respond. */
  async recommendMany(
    users: Iterable<Who>,
    options?: RecommendOptions<Item>,
  ): Promise<Recommendation<Item>[][]> {
    if (!isIterable(users)) throw invalid('The first argument of recommendMany', users, 'a list of users');
    return inSlices(
      this.#manyLists(users, readRecommending('recommendMany', options, this.#live.labels.items)),
    );
  }

  *#manyLists(users: Iterable<Who>, query: unknown): Work<Recommendation<Item>[][]> {
    const people = new People(this.#live);
    let count = 0;
    for (const who of users) {
      try {
        people.add(who);
      } catch (error) {
        throw located(`User ${count} (counting from 0)`, error);
      }
      if (++count % ROWS_PER_PAUSE === 0 || typeof who === 'object') yield;
    }
    return yield* this.#lists(people.batch, query);
  }

  *#lists(batch: Batch, query: unknown): Work<Recommendation<Item>[][]> {
    const { handle, labels, predicts } = this.#served;
    const { sizes, indices, scores, ratings } = yield* this.#served.run<Lists>(
      (module) => module.startRecommending(handle, batch, query),
      (job) => job.lists(),
    );
    const ids = labels.items.ids as Item[];
    const lists: Recommendation<Item>[][] = [];
    for (let at = 0, pausedAt = 0; lists.length < sizes.length;) {
      const list: Recommendation<Item>[] = [];
      for (const end = at + sizes[lists.length]; at < end; at++) {
        const item = ids[indices[at]];
        list.push(predicts ? { item, score: scores[at], rating: ratings[at] } : { item, score: scores[at] });
      }
      lists.push(list);
      if (at - pausedAt < ROWS_PER_PAUSE) continue;
      pausedAt = at;
      yield;
    }
    return lists;
  }

  /** The rating that someone would give an item, inside the scale. Unknown users and items count as average ones. */
  predict(who: Who, item: Id, options?: { time?: Time }): number {
    const served = this.#rater;
    const time = readTime(knownOptions('predict', options, ['time']).time);
    const batch = this.#batchOf(who);
    const index = served.labels.items.find(item);
    return served.call((handle) => handle.predictOne(batch, index, time));
  }

  /** One predicted rating per row, at the row's `time` if it has one. */
  predictMany(data: Data): Float32Array {
    const served = this.#rater;
    const { batch } = finish(served.translate(finish(readData(data))));
    return served.call((handle) => handle.predictRows(batch));
  }

  /** The items most like this one, with scores from −1 to 1. An unknown item has none. */
  similarItems(item: Id, options?: Filters<Item>): { item: Item; score: number }[] {
    const { items } = this.#live.labels;
    const selection = readSelection(knownOptions('similarItems', options, FILTERS), items);
    const query = items.find(item);
    if (query < 0) return [];
    const { indices, scores } = this.#served.call<Lists>((handle) => handle.similarItems(query, selection));
    return Array.from(indices, (index, at) => ({ item: items.ids[index] as Item, score: scores[at] }));
  }

  /** The stored users most like someone, with scores from −1 to 1. */
  similarUsers(who: Who, options?: Filters<User>): { user: User; score: number }[] {
    const { users } = this.#live.labels;
    const selection = readSelection(knownOptions('similarUsers', options, FILTERS), users);
    const batch = this.#batchOf(who);
    const { indices, scores } = this.#served.call<Lists>((handle) => handle.similarUsers(batch, selection));
    return Array.from(indices, (index, at) => ({ user: users.ids[index] as User, score: scores[at] }));
  }

  /** Splits the score that `recommend` shows for an item into one contribution per item of the history, and a `base`. */
  explain(who: Who, item: Id, options?: ScoreOptions): Explanation<Item> {
    const scoring = readScoring(knownOptions('explain', options, SCORING));
    const batch = this.#batchOf(who);
    const target = this.#knownItem(item);
    const { score, items, contributions } = this.#served.call<{
      score: number;
      items: Int32Array;
      contributions: Float32Array;
    }>((handle) => handle.explain(batch, target, scoring));
    const ids = this.#served.labels.items.ids as Item[];
    const because = Array.from(items, (index, at) => ({ item: ids[index], contribution: contributions[at] }));
    because.sort((a, b) => b.contribution - a.contribution);
    return { score, base: contributions.reduce((rest, contribution) => rest - contribution, score), because };
  }

  /** A copy of the vector that ranks items for someone. */
  userFactors(who: Who): Float32Array {
    const batch = this.#batchOf(who);
    return this.#served.call((handle) => handle.userFactors(batch));
  }

  /** A copy of the vector by which an item is ranked. */
  itemFactors(item: Id): Float32Array {
    const index = this.#knownItem(item);
    return this.#served.call((handle) => handle.itemFactors(index));
  }

  /** Folds in new users, new items and new ratings, without retraining. If it throws, nothing has changed. */
  update(data: Data): void {
    this.#live.update(finish(readData(data)));
    this.#users = this.#items = undefined;
  }

  /** Removes a user's id, history, attributes and vector. Returns whether there was such a user. */
  forget(user: Id): boolean {
    this.#users = undefined;
    return this.#live.forget(user);
  }

  /** The model as a file, for `load`. */
  save(options: SaveOptions): Uint8Array<ArrayBuffer> {
    return save(this.#live, options);
  }

  /** Frees the model's memory now rather than at garbage collection. Safe to call twice. */
  dispose(): void {
    this.#served.dispose();
  }

  declare [Symbol.dispose]: () => void;

  static {
    // Where the host has no Symbol.dispose, compilers of `using` look for this registered symbol.
    const symbol = (Symbol.dispose as symbol | undefined) ?? Symbol.for('Symbol.dispose');
    Object.defineProperty(
      this.prototype,
      symbol,
      Object.getOwnPropertyDescriptor(this.prototype, 'dispose')!,
    );
  }
}
