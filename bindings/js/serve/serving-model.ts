/// <reference lib="esnext.disposable" preserve="true" />

import { readTime } from '../data/fields.js';
import { knownOptions } from '../errors.js';
import type { ServedModel } from '../model/engine-model.js';
import type {
  Explanation,
  GivenId,
  Id,
  ListOptions,
  Recommendation,
  RecommendOptions,
  ScoreOptions,
  Signal,
  Time,
  Who,
} from '../types.js';
import { listOf } from './lists.js';
import {
  ARRANGING,
  readArrangement,
  readRecommending,
  readScoring,
  RECOMMENDING,
  SCORING,
} from './options.js';
import { batchOf } from './queries.js';

/**
 * What a visitor's page needs of a model. `who` is always a user's id, a visitor's history such as `['tent']` or
 * `[{ item, rating, time }]`, or `{ history, attributes }`; an unknown user gets what people like in general.
 */
export class ServingModel<Item extends Id = Id> {
  readonly #model: ServedModel;
  #items?: { revision: number; ids: readonly Item[] };

  /** @internal */
  constructor(model: ServedModel) {
    this.#model = model;
  }

  /** @internal Throws once the model is disposed. */
  static live(model: ServingModel): ServedModel {
    void model.#model.handle;
    return model.#model;
  }

  /** Sorted, followed by those that `update` added. */
  get items(): readonly Item[] {
    const { revision, labels } = ServingModel.live(this);
    if (this.#items?.revision !== revision)
      this.#items = { revision, ids: Object.freeze(labels.items.ids.filter((id) => id !== '') as Item[]) };
    return this.#items.ids;
  }

  hasItem(id: GivenId): boolean {
    return ServingModel.live(this).labels.items.find(id) >= 0;
  }

  /** The best items for someone, best first, leaving out those in their history. */
  recommend(who: Who, options?: RecommendOptions<Item>): Recommendation<Item>[] {
    const model = ServingModel.live(this);
    const read = readRecommending(knownOptions('recommend', options, RECOMMENDING), model);
    const batch = batchOf(model, who);
    const lists = model.call((module, handle) => module.recommend(handle, batch, read.time, read));
    return listOf(lists, model.labels.items.ids);
  }

  /** The items most like this one, with scores from −1 to 1. An unknown item has none. */
  similarItems(item: GivenId, options?: ListOptions<Item>): { item: Item; score: number }[] {
    const model = ServingModel.live(this);
    const { items } = model.labels;
    const arrangement = readArrangement(knownOptions('similarItems', options, ARRANGING), items);
    const index = items.find(item);
    if (index < 0) return [];
    return listOf(
      model.call((module, handle) => module.similarItems(handle, index, arrangement)),
      items.ids,
    );
  }

  /** What is likely to be chosen most in the near future, or overall on data without times. */
  trending(options?: ListOptions<Item>): { item: Item; score: number }[] {
    const model = ServingModel.live(this);
    const { items } = model.labels;
    const arrangement = readArrangement(knownOptions('trending', options, ARRANGING), items);
    return listOf(
      model.call((module, handle) => module.trending(handle, arrangement)),
      items.ids,
    );
  }

  /** The rating that someone would give an item, inside the scale. Unknown users and items count as average ones. */
  predict(who: Who, item: GivenId, options?: { time?: Time }): number {
    const model = ServingModel.live(this);
    model.requireRatings();
    const time = readTime(knownOptions('predict', options, ['time']).time);
    const batch = batchOf(model, who);
    const index = model.labels.items.find(item);
    return model.call((module, handle) => module.predict(handle, batch, time, index));
  }

  /** Splits the score that `recommend` shows for an item into one contribution per item of the history, and a `base`. */
  explain(who: Who, item: GivenId, options?: ScoreOptions): Explanation<Item> {
    const model = ServingModel.live(this);
    const { novelty, time } = readScoring(knownOptions('explain', options, SCORING));
    const batch = batchOf(model, who);
    const target = model.knownItem(item);
    const { score, items, contributions, signals, shares } = model.call((module, handle) =>
      module.explain(handle, batch, time, target, novelty),
    );
    const ids = model.labels.items.ids as Item[];
    const because = Array.from(items, (index, at) => ({ item: ids[index], contribution: contributions[at] }));
    const sums = new Map<string, number>();
    signals.forEach((signal, at) => sums.set(signal, (sums.get(signal) ?? 0) + shares[at]));
    const bySignal = Array.from(sums, ([signal, contribution]) => ({
      signal: signal as Signal,
      contribution,
    }));
    for (const list of [because, bySignal]) list.sort((a, b) => b.contribution - a.contribution);
    const base = contributions.reduce((rest, contribution) => rest - contribution, score);
    return { score, base, because, signals: bySignal };
  }

  /** Frees the model's memory now rather than at garbage collection. Safe to call twice. */
  dispose(): void {
    this.#model.dispose();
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
