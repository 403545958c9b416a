import { crossValidate, evaluate, fromFactors, load, split, train, tune } from 'latentrec';
import { generate, randomNumbers, type Shape } from '../data/generate.js';
import { distinct, rowsOf, type History, type Ratings } from '../data/ratings.js';
import { PUBLISHED, type Options, type Trained } from './library.js';
import type { Timing } from './timing.js';

/** One timed call on generated data. This file runs in Node and in browsers alike. */
export interface Workload extends Shape {
  call: keyof typeof onData | keyof typeof onModel;
  options?: Options;
  /** The length of a visitor's history. */
  events?: number;
  /** For a call on a model: the file of one that was trained on this data, with its users. */
  file?: string;
}

export interface Outcome extends Timing {
  /** Of the first call, in browsers. They report only tasks of 50 ms or more: 0 means that there was none. */
  longestTask?: number;
  peakBytes?: number;
}

type Call = (index: number) => unknown;
/** Does the untimed preparation, and returns what to time. */
type Prepare = (data: Ratings, options?: Options) => Call | Promise<Call>;

export function csvOf(data: Ratings) {
  const columns = Object.values(data) as Float64Array[];
  const lines = Array.from(data.user, (_, row) => columns.map((column) => column[row]).join());
  return `${Object.keys(data).join()}\n${lines.join('\n')}\n`;
}

const reading =
  (write: (data: Ratings) => string, next?: (data: Parameters<typeof train>[0]) => unknown): Prepare =>
  async (data) => {
    const [{ readRatings }, text] = [await import('latentrec/csv'), write(data)];
    return () => readRatings(text).then(next);
  };

const evaluating =
  (task: 'rest' | 'next' | 'basket', by: 'random' | 'time'): Prepare =>
  async (data, options) => {
    const { training, testing } = split(data, { by, holdout: task === 'rest' ? 0.2 : 0.05 });
    const model = await train(training, options);
    return () => evaluate(model, testing, { task });
  };

export const onData = {
  train: (data, options) => () => train(data, options),
  'train-rows': (data, options) => {
    const rows = rowsOf(data);
    return () => train(rows, options);
  },
  'train-csv': reading(csvOf, (data) => train(data)),
  'read-csv': reading(csvOf),
  'read-json': reading((data) => JSON.stringify(rowsOf(data))),
  'read-json-lines': reading((data) =>
    rowsOf(data)
      .map((row) => JSON.stringify(row))
      .join('\n'),
  ),
  fromFactors: (data) => {
    const random = randomNumbers();
    const [users, items] = [data.user, data.item].map((ids) =>
      distinct(ids).map((id) => ({ id, factors: Float32Array.from({ length: 64 }, random) })),
    );
    return () => fromFactors({ users, items, objective: { algorithm: 'mf', regularization: 0.1 } });
  },
  split: (data) => () => split(data),
  'evaluate-rest': evaluating('rest', 'random'),
  'evaluate-next': evaluating('next', 'time'),
  'evaluate-basket': evaluating('basket', 'time'),
  crossValidate: (data) => () => crossValidate(data, { folds: 3, algorithm: 'biased-mf' }),
  tune: (data) => async () =>
    (await tune(data, { algorithm: 'biased-mf', search: { factors: [8, 16] }, metric: 'rmse' })).model,
} satisfies Record<string, Prepare>;

/** The arguments of one call. They change from call to call, so that no cache answers them. */
interface Query {
  user: number;
  item: number;
  history: History;
  newcomer: number;
}

type ModelCall = (query: Query) => unknown;
/** Like `Prepare`, given the loaded model. */
type PrepareModel = (model: Trained, workload: Workload) => ModelCall | Promise<ModelCall>;

const listing =
  (options: Parameters<Trained['recommend']>[1]): PrepareModel =>
  (model) =>
  ({ history }) =>
    model.recommend(history, options);

const addNewcomer = (model: Trained, { newcomer, history }: Query) =>
  model.update(history.map((entry) => ({ ...entry, user: newcomer })));

export const onModel = {
  recommend:
    (model) =>
    ({ user }) =>
      model.recommend(user),
  'recommend-visitor': listing({}),
  'recommend-novelty': listing({ novelty: 0.5 }),
  'recommend-filter': listing({ filter: (item) => item % 7 === 0 }),
  'recommend-boost-object': listing({ boost: { 1: 2, 20: 0.5, 90: 10 } }),
  'recommend-boost-function': listing({ boost: (item) => 1 + (item % 3) }),
  'recommend-perGroup': listing({ perGroup: { by: (item) => item >> 3, most: 2 } }),
  'recommend-diversity': listing({ diversity: 0.5 }),
  'recommend-explore': listing({ explore: 0.2 }),
  'recommend-onlySeen': listing({ onlySeen: true }),
  recommendMany: (model) => () => model.recommendMany(model.users.slice(0, 10_000)),
  trending: (model) => () => model.trending(),
  predict:
    (model) =>
    ({ user, item }) =>
      model.predict(user, item),
  'predict-visitor':
    (model) =>
    ({ history, item }) =>
      model.predict(history, item),
  predictMany: (model, shape) => {
    const data = generate(shape);
    return () => model.predictMany(data);
  },
  similarItems:
    (model) =>
    ({ item }) =>
      model.similarItems(item),
  similarUsers:
    (model) =>
    ({ user }) =>
      model.similarUsers(user),
  explain:
    (model) =>
    ({ history, item }) =>
      model.explain(history, item),
  userFactors:
    (model) =>
    ({ user }) =>
      model.userFactors(user),
  itemFactors:
    (model) =>
    ({ item }) =>
      model.itemFactors(item),
  'update-newcomer': (model) => (query) => addNewcomer(model, query),
  'update-user':
    (model) =>
    ({ user, history }) =>
      model.update([{ ...history[0], user }]),
  'update-forget': (model) => (query) => {
    addNewcomer(model, query);
    model.forget(query.newcomer);
  },
  'update-remove':
    (model) =>
    ({ user, history }) => {
      model.update([{ ...history[0], user }]);
      model.remove([{ user, item: history[0].item }]);
    },
  retrain: (model) => () => model.retrain(),
  save: (model) => () => model.save({ users: true }),
  publish: (model) => () => model.save(PUBLISHED),
  load: (model) => {
    const bytes = model.save({ users: true });
    return () => load(bytes);
  },
  'serve-first-list': async (model) => {
    const [serve, bytes] = [await import('latentrec/serve'), model.save(PUBLISHED)];
    return async ({ history }) => {
      const served = await serve.load(bytes);
      served.recommend(history);
      served.dispose();
    };
  },
} satisfies Record<string, PrepareModel>;

function queriesOf({ users, items }: Trained, { events = 20, kind, heaviest }: Workload) {
  const random = randomNumbers();
  const pick = () => items[Math.floor(items.length * random() ** 2)];
  const entry = (_: unknown, at: number) =>
    kind === 'clicks' ? { item: pick(), time: 1.6e9 + 60 * at } : { item: pick(), rating: 1 + (at % 5) };
  const queries = users.slice(0, 50).map((user) => ({
    user: heaviest ? 0 : user,
    item: pick(),
    history: Array.from({ length: events }, entry),
  }));
  return (index: number): Query => ({ ...queries[index % queries.length], newcomer: 1e8 + index });
}

/** `read` gives a file of the package as `load` takes it. */
export async function prepare(
  workload: Workload,
  read: (path: string) => Parameters<typeof load>[0],
): Promise<Call> {
  const { call, options, file } = workload;
  if (!file) return (onData as Record<string, Prepare>)[call](generate(workload), options);
  const model = await load<number, number>(read(file));
  const [run, query] = [
    await (onModel as Record<string, PrepareModel>)[call](model, workload),
    queriesOf(model, workload),
  ];
  return (index) => run(query(index));
}
