import type { Interactions } from '../data/interactions.js';
import type { Module } from '../engine/engine.js';
import { integerIn, numberIn, oneOf } from '../errors.js';
import { limits } from '../limits.js';
import type { EngineModel } from '../model/engine-model.js';
import { translate } from '../model/translate.js';
import { readRecommending, readScoring, readSeen, RECOMMENDING } from '../serve/options.js';
import type { Id, MetricName, Metrics } from '../types.js';
import type { Work } from '../work.js';

const ERRORS = ['rmse', 'mae'] as const;
export const METRICS = [
  ...ERRORS,
  'precision',
  'recall',
  'ndcg',
  'map',
  'mrr',
  'hitRate',
  'coverage',
] as const;
export const EVALUATING = ['k', 'relevantFrom', 'task', ...RECOMMENDING];

export const isError = (metric: MetricName) => (ERRORS as readonly string[]).includes(metric);

/** The options of a measurement. An iterable among those of `recommend` is copied, so that it can be read again. */
export function readEvaluating(options: Record<string, unknown>) {
  const { count, k = count ?? 10, relevantFrom, task = 'rest' } = options;
  const { items, magnitude } = limits;
  if (count !== undefined) oneOf('count', count, [k]);
  const listOptions = Object.fromEntries(
    RECOMMENDING.filter((name) => options[name] !== undefined).map((name) => {
      const value = options[name];
      return [
        name,
        typeof (value as Iterator<unknown> | null)?.next === 'function'
          ? [...(value as Iterable<unknown>)]
          : value,
      ];
    }),
  );
  return {
    k: integerIn('k', k, 1, items),
    listOptions: { ...listOptions, count: k } as Record<string, unknown>,
    questions: {
      task: oneOf('task', task, ['rest', 'next', 'basket']),
      // NaN is the training mean.
      relevantFrom:
        relevantFrom === undefined ? NaN : numberIn('relevantFrom', relevantFrom, -magnitude, magnitude),
      includeSeen: readSeen(options)[0],
      time: readScoring(options).time,
    },
  };
}

export type Evaluating = ReturnType<typeof readEvaluating>;

/** `testing` in the model's indices. Only the task 'rest' needs a model that has its users. */
export function translateTesting(model: EngineModel, testing: Interactions, { questions }: Evaluating) {
  return translate(model, testing, (id: Id) =>
    questions.task === 'rest' ? model.userIndex(id) : model.labels.users.find(id),
  );
}

export function toMetrics({
  users,
  lists,
  skippedUsers,
  ratings,
  ...estimates
}: ReturnType<Module['metricsOf']>): Metrics {
  const names = METRICS.filter((name) => ratings > 0 || !isError(name));
  const each = (part: 'mean' | 'standardError') =>
    Object.fromEntries(names.map((name) => [name, estimates[name][part]])) as Record<MetricName, number>;
  return { ...each('mean'), standardErrors: each('standardError'), users, lists, skippedUsers, ratings };
}

/** The error for a measurement that judged no list. */
export function nothingJudged({ skippedUsers }: Metrics, { questions: { task } }: Evaluating): RangeError {
  const liked = 'a held-out item that is new to them and not rated below relevantFrom';
  const reasons = {
    rest:
      skippedUsers > 0
        ? `${skippedUsers} of the testing users are not in the training data, and no other has ${liked}. To judge new users and sessions as visitors, use task: 'next'`
        : `no user has ${liked}. To count items that they had before, use includeSeen: true`,
    next: `no user has both an earlier row and ${liked}`,
    basket: 'no user has two different held-out items, one of them not rated below relevantFrom',
  };
  return new RangeError(`No list could be judged: ${reasons[task]}.`);
}

/** Without `withLists`, only the errors of the ratings are measured. A metric with nothing to rest on is NaN. */
export function* measure(
  model: EngineModel,
  testing: Interactions,
  evaluating: Evaluating,
  withLists = true,
): Work<Metrics> {
  const options = { ...readRecommending(evaluating.listOptions, model), withRatings: false };
  const { batch, items } = yield* translateTesting(model, testing, evaluating);
  const questions = { ...evaluating.questions, items };
  return yield* model.run(
    (module, handle) =>
      module.startEvaluating(handle, batch, questions, options, withLists ? evaluating.k : 0),
    (module, job) => toMetrics(module.metricsOf(job)),
  );
}

/** `metrics`, unless nothing at all was measured. */
export function requireJudged(metrics: Metrics, evaluating: Evaluating): Metrics {
  if (metrics.lists === 0 && metrics.ratings === 0) throw nothingJudged(metrics, evaluating);
  return metrics;
}
