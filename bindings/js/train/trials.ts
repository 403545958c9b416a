import type { Interactions } from '../data/interactions.js';

import { checkScale } from '../data/select.js';
import type { Engine } from '../engine/engine.js';
import { integerIn, invalid, isRecord, oneOf, show } from '../errors.js';
import { randomKeys, randomPart } from '../eval/holdout.js';
import { EVALUATING, measure, readEvaluating } from '../eval/measure.js';
import { splitOff } from '../eval/split.js';
import type { EngineModel } from '../model/engine-model.js';
import { readPlan, type Plan } from './options.js';
import { readTrainingData, training } from './train.js';
import type { Metrics } from '../types.js';
import type { Work } from '../work.js';

const METRICS = ['rmse', 'mae', 'precision', 'recall', 'ndcg', 'map', 'hitRate', 'coverage'] as const;
export type MetricName = (typeof METRICS)[number];

const DEFAULT_FOLDS = 5;
const MOST_TRIALS = 10_000;

export interface CrossValidation {
  folds: Metrics[];
  mean: Metrics;
}

/** `plan` as one of `runs` trainings, whose progress together goes from 0 to 1. */
function asRun(plan: Plan, run: number, runs: number): Plan {
  const { onProgress } = plan;
  return {
    ...plan,
    onProgress:
      onProgress && ((progress) => onProgress({ ...progress, fraction: (run + progress.fraction) / runs })),
  };
}

function meanOf(folds: Metrics[]): Metrics {
  const mean: Partial<Metrics> = {};
  for (const name of new Set(folds.flatMap((metrics) => Object.keys(metrics) as (keyof Metrics)[]))) {
    const values = folds.flatMap((metrics) => metrics[name] ?? []);
    mean[name] = values.reduce((sum, value) => sum + value) / values.length;
  }
  return mean as Metrics;
}

/** Trains and measures each plan on the first `used` of `folds` folds. `laterRuns` is how many trainings follow these. */
function* tryPlans(
  engine: Engine,
  table: Interactions,
  plans: Plan[],
  options: Record<string, unknown>,
  [used, folds]: number[],
  laterRuns: number,
): Work<CrossValidation[]> {
  const [k, relevantFrom] = readEvaluating(options);
  if (table.length < folds)
    throw new RangeError(`The data has ${table.length} rows, too few for ${folds} folds.`);
  checkScale(table, plans[0].scale);
  const keys = yield* randomKeys(table, plans[0].seed);
  const boundary = (fold: number) => Math.floor((fold * table.length) / folds);
  const results = plans.map((): Metrics[] => []);
  for (let fold = 0; fold < used; fold++) {
    const parts = yield* splitOff(table, yield* randomPart(keys, boundary(fold), boundary(fold + 1)));
    for (const [number, plan] of plans.entries()) {
      const model = yield* training(
        engine,
        parts.training,
        asRun(plan, fold * plans.length + number, used * plans.length + laterRuns),
      );
      try {
        results[number].push(yield* measure(model, parts.testing, k, relevantFrom));
      } finally {
        model.dispose();
      }
    }
  }
  return results.map((metrics) => ({ folds: metrics, mean: meanOf(metrics) }));
}

/** @internal */
export function* crossValidating(
  engine: Engine,
  data: unknown,
  options: Record<string, unknown>,
): Work<CrossValidation> {
  const plan = readPlan(options, ['folds', ...EVALUATING]);
  const folds = integerIn('folds', options.folds ?? DEFAULT_FOLDS, 2, MOST_TRIALS);
  return (yield* tryPlans(engine, yield* readTrainingData(data), [plan], options, [folds, folds], 0))[0];
}

function combinationsOf(search: unknown): Record<string, unknown>[] {
  if (!isRecord(search))
    throw invalid('search', search, 'the values to try for each option, such as { factors: [16, 64] }');
  let combinations: Record<string, unknown>[] = [{}];
  for (const [name, values] of Object.entries(search)) {
    if (values === undefined) continue;
    if (!Array.isArray(values) || values.length === 0)
      throw invalid(`search.${name}`, values, 'an array of at least one value');
    if (combinations.length * values.length > MOST_TRIALS)
      throw new RangeError(`search has more than ${MOST_TRIALS} combinations, which is the limit.`);
    combinations = combinations.flatMap((combination) =>
      values.map((value: unknown) => ({ ...combination, [name]: value })),
    );
  }
  return combinations;
}

/** @internal */
export function* tuning(
  engine: Engine,
  data: unknown,
  options: Record<string, unknown>,
): Work<{ options: object; model: EngineModel; trials: object[] }> {
  const own = ['search', 'metric', 'folds', ...EVALUATING];
  const combinations = combinationsOf(options.search);
  const plans = combinations.map((combination) => readPlan({ ...options, ...combination }, own));
  const metric = oneOf('metric', options.metric ?? 'ndcg', METRICS);
  const folds =
    options.folds === undefined
      ? [1, DEFAULT_FOLDS]
      : Array<number>(2).fill(integerIn('folds', options.folds, 2, MOST_TRIALS));
  const table = yield* readTrainingData(data);
  const results = yield* tryPlans(engine, table, plans, options, folds, 1);

  const trials = results.map(({ mean }, number) => {
    const score = mean[metric];
    if (score !== undefined) return { options: combinations[number], score, metrics: mean };
    throw new TypeError(
      `metric is ${show(metric)}, but "${plans[number].algorithm}" only ranks on this data. Use a ranking metric, such as "ndcg".`,
    );
  });
  const sign = metric === 'rmse' || metric === 'mae' ? -1 : 1;
  const best = trials.reduce(
    (leader, { score }, number) => (sign * score > sign * trials[leader].score ? number : leader),
    0,
  );
  const runs = folds[0] * plans.length + 1;
  const model = yield* training(engine, table, asRun(plans[best], runs - 1, runs));
  const fixed = Object.entries(options).filter(([name]) => ![...own, 'onProgress', 'signal'].includes(name));
  return { options: { ...Object.fromEntries(fixed), ...combinations[best] }, model, trials };
}
