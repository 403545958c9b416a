import { evaluate, train, type Id, type Model, type Who } from 'latentrec';
import { historiesOf, itemsOf, untimed, type History, type Split } from '../data/ratings.js';
import type { Task } from '../data/tasks.js';
import type { Options, Trained } from './library.js';

export const metricNames = { rmse: 'RMSE', ndcg: 'NDCG@10' };
export type Metric = keyof typeof metricNames;

/** The split that a metric is measured on: ratings with their times, and lists without. */
export const splitFor = (metric: Metric, split: Split) => (metric === 'ndcg' ? untimed(split) : split);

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

/** How well a list of `count` places holds the wanted items. */
function scoreList(list: Id[], wanted: Id[], count: number) {
  const hits = list.map((item) => wanted.includes(item));
  const rank = hits.indexOf(true) + 1;
  const ideal = gain(Array<boolean>(Math.min(count, wanted.length)).fill(true));
  return { hitRate: Number(rank > 0), ndcg: gain(hits) / ideal, mrr: rank && 1 / rank };
}

export type ListScores = ReturnType<typeof scoreList>;

/** The means over a task's questions. `lists` has an answer to each. */
export function scoreLists(lists: Id[][], { questions, options }: Task): ListScores {
  const scores = questions.map(({ wanted }, at) => scoreList(lists[at], wanted, options.count));
  const meanOf = (metric: keyof ListScores) => mean(scores.map((each) => each[metric]));
  return { hitRate: meanOf('hitRate'), ndcg: meanOf('ndcg'), mrr: meanOf('mrr') };
}

/** A model's answer to each question, with further options of `recommend`. */
export const listsFor = (model: Pick<Model, 'recommend'>, { questions, options }: Task, more?: object) =>
  questions.map(({ history, time }) => itemsOf(model.recommend(history, { ...options, ...more, time })));

export async function judge(model: Model, task: Task): Promise<ListScores> {
  if (!task.heldOut || model.users.length === 0) return scoreLists(listsFor(model, task), task);
  const [{ rows, ...asked }, { count, ...options }] = [task.heldOut, task.options];
  return evaluate(model, rows, { ...asked, ...options, k: count });
}

/** NDCG@10 of lists from any source, over the users who are in training and like a held-out item. */
export function ndcgOf(split: Split, listFor: (user: number, history: History) => number[]) {
  const { training, testing, relevantFrom = -Infinity } = split;
  const histories = historiesOf(training);
  const scores = [...historiesOf(testing)].flatMap(([user, rows]) => {
    const liked = itemsOf(rows.filter(({ rating = Infinity }) => rating >= relevantFrom));
    const history = histories.get(user);
    return history && liked.length > 0 ? [scoreList(listFor(user, history), liked, 10).ndcg] : [];
  });
  return mean(scores);
}

/** How a user is put to the model: by id, by history, by attributes. */
type Presentation = (user: number, history: History) => Who;
export const asVisitor: Presentation = (_, history) => history;

/** The error of each held-out rating. */
export function errorsOf(model: Trained, { training, testing }: Split, present: Presentation) {
  const histories = historiesOf(training);
  return [...historiesOf(testing)].flatMap(([user, rows]) => {
    const who = present(user, histories.get(user) ?? []);
    // `predict` folds a visitor in on every call, while without times one list rates all of their items.
    const listed = testing.time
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
