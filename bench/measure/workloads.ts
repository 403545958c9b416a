import { crossValidate, evaluate, fromFactors, load, split, train, tune } from 'latentrec';
import { generate, randomNumbers, type Shape } from '../data/generate.js';
import { distinct, historiesOf, rowsOf, where, type History, type Ratings } from '../data/ratings.js';
import type { Options, Trained } from './library.js';
import type { Timing } from './timing.js';

/** One timed call on generated data. This file runs in Node and in browsers alike. */
export interface Workload extends Shape {
  call: keyof typeof calls;
  options?: Options;
}

export interface Outcome extends Timing {
  /** Of the first call, in browsers. They report only tasks of 50 ms or more: 0 means that there was none. */
  longestTask?: number;
  peakBytes?: number;
}

type Call = (index: number) => unknown;
/** Does the untimed preparation, and returns what to time. */
type Prepare = (data: Ratings, options?: Options) => Call | Promise<Call>;

/** The arguments of one call. They change from call to call, so that no cache answers them. */
interface Query {
  user: number;
  item: number;
  history: History;
  newcomer: number;
}

function queriesOf(data: Ratings) {
  const histories = [...historiesOf(where(data, 'user', (user) => user < 200))];
  const queries = histories.map(([user, rows]) => ({
    user,
    item: data.item[user],
    history: rows.slice(0, 20),
  }));
  return (index: number): Query => ({ ...queries[index % queries.length], newcomer: 1e8 + index });
}

const serving =
  (call: (model: Trained, query: Query, data: Ratings) => unknown): Prepare =>
  async (data, options) => {
    const [model, query] = [await train(data, options), queriesOf(data)];
    return (index) => call(model, query(index), data);
  };

const fromCsv =
  (next: (data: Parameters<typeof train>[0], options?: Options) => unknown): Prepare =>
  async ({ user, item, rating }, options) => {
    const { readRatings } = await import('latentrec/csv');
    const lines = Array.from(user, (id, row) => `${id},${item[row]},${rating?.[row]}`);
    const text = `user,item,rating\n${lines.join('\n')}\n`;
    return async () => next(await readRatings(text), options);
  };

const addNewcomer = (model: Trained, { newcomer, history }: Query) =>
  model.update(history.map((entry) => ({ ...entry, user: newcomer })));

export const calls = {
  train: (data, options) => () => train(data, options),
  'train-rows': (data, options) => {
    const rows = rowsOf(data);
    return () => train(rows, options);
  },
  'train-csv': fromCsv((data, options) => train(data, options)),
  readRatings: fromCsv((data) => data),
  recommend: serving((model, { user }) => model.recommend(user)),
  'recommend-visitor': serving((model, { history }) => model.recommend(history)),
  'recommend-novelty': serving((model, { user }) => model.recommend(user, { novelty: 0.5 })),
  'recommend-filter': serving((model, { user }) =>
    model.recommend(user, { filter: (item) => item % 7 === 0 }),
  ),
  recommendMany: serving((model) => model.recommendMany(model.users)),
  predict: serving((model, { user, item }) => model.predict(user, item)),
  'predict-visitor': serving((model, { history, item }) => model.predict(history, item)),
  predictMany: serving((model, _, data) => model.predictMany(data)),
  similarItems: serving((model, { item }) => model.similarItems(item)),
  similarUsers: serving((model, { user }) => model.similarUsers(user)),
  explain: serving((model, { user, item }) => model.explain(user, item)),
  userFactors: serving((model, { user }) => model.userFactors(user)),
  itemFactors: serving((model, { item }) => model.itemFactors(item)),
  update: serving(addNewcomer),
  'update-forget': serving((model, query) => {
    addNewcomer(model, query);
    model.forget(query.newcomer);
  }),
  save: serving((model) => model.save({ users: true })),
  'save-int8': serving((model) => model.save({ users: false, precision: 'int8' })),
  load: async (data, options) => {
    using model = await train(data, options);
    const bytes = model.save({ users: true });
    return () => load(bytes);
  },
  fromFactors: (data) => {
    const random = randomNumbers();
    const [users, items] = [data.user, data.item].map((ids) =>
      distinct(ids).map((id) => ({ id, factors: Float32Array.from({ length: 64 }, random) })),
    );
    return () => fromFactors({ users, items, objective: { algorithm: 'mf', regularization: 0.1 } });
  },
  split: (data) => () => split(data),
  evaluate: async (data, options) => {
    const { training, testing } = split(data);
    const model = await train(training, options);
    return () => evaluate(model, testing);
  },
  crossValidate: (data) => () => crossValidate(data, { folds: 3, algorithm: 'biased-mf' }),
  tune: (data) => async () =>
    (await tune(data, { algorithm: 'biased-mf', search: { factors: [8, 16] }, metric: 'rmse' })).model,
} satisfies Record<string, Prepare>;

export function prepare({ call, options, ...shape }: Workload) {
  return (calls[call] as Prepare)(
    generate({ ...shape, timed: options?.algorithm === 'time-svd++' }),
    options,
  );
}
