import { evaluate, train, type Who } from 'latentrec';
import { historiesOf, type History, type Split } from '../data/ratings.js';
import type { Options, Trained } from './library.js';

export const metricNames = { rmse: 'RMSE', ndcg: 'NDCG@10' };
export type Metric = keyof typeof metricNames;

export const mean = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;
export const rootMeanSquare = (errors: number[]) => Math.sqrt(mean(errors.map((error) => error ** 2)));

/** The library's own measurement, of the users that the model holds. */
export async function heldOut(model: Trained, { testing, relevantFrom }: Split) {
  const { rmse = NaN, mae = NaN, ndcg } = await evaluate(model, testing, { relevantFrom });
  return { rmse, mae, ndcg };
}

export async function trainAndScore(split: Split, options?: Options) {
  using model = await train(split.training, options);
  return await heldOut(model, split);
}

const gain = (hits: boolean[]) => hits.reduce((sum, hit, rank) => sum + Number(hit) / Math.log2(rank + 2), 0);

/** NDCG@10 of lists from any source, over the users who are in training and like a held-out item. */
export function ndcgOf(split: Split, listFor: (user: number, history: History) => number[]) {
  const { training, testing, relevantFrom = -Infinity } = split;
  const histories = historiesOf(training);
  const scores = [...historiesOf(testing)].flatMap(([user, rows]) => {
    const liked = new Set(
      rows.filter(({ rating = Infinity }) => rating >= relevantFrom).map((row) => row.item),
    );
    const history = histories.get(user);
    if (!history || liked.size === 0) return [];
    const ideal = gain(Array<boolean>(Math.min(10, liked.size)).fill(true));
    return [gain(listFor(user, history).map((item) => liked.has(item))) / ideal];
  });
  return mean(scores);
}

export const itemsOf = (list: { item: number }[]) => list.map(({ item }) => item);

/** How a user is put to the model: by id, by history, by attributes. */
type Presentation = (user: number, history: History) => Who;
export const asVisitor: Presentation = (_, history) => history;

/** The error of each held-out rating. */
export function errorsOf(model: Trained, { training, testing }: Split, present: Presentation) {
  const histories = historiesOf(training);
  return [...historiesOf(testing)].flatMap(([user, rows]) => {
    const who = present(user, histories.get(user) ?? []);
    // `predict` folds a visitor in on every call, and one list rates all of their items for the price of one.
    const listed =
      model.algorithm === 'time-svd++'
        ? []
        : model.recommend(who, { only: itemsOf(rows), count: rows.length, includeSeen: true });
    const rated = new Map(listed.map(({ item, rating }) => [item, rating]));
    return rows.map(
      ({ item, rating = NaN, time }) => (rated.get(item) ?? model.predict(who, item, { time })) - rating,
    );
  });
}

/** The counterpart of `heldOut` when each user comes as their training history. */
export const heldOutAsVisitors = (model: Trained, split: Split, metric: Metric) =>
  metric === 'rmse'
    ? rootMeanSquare(errorsOf(model, split, asVisitor))
    : ndcgOf(split, (_, history) => itemsOf(model.recommend(history)));
