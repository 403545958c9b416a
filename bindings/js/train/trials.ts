import type { Interactions } from '../data/interactions.js';

import { checkScale } from '../data/select.js';
import type { Engine } from '../engine/engine.js';
import { integerIn, invalid, isRecord, oneOf, show } from '../errors.js';
import { randomKeys, randomPart, type Holdout } from '../eval/holdout.js';
import {
  EVALUATING,
  isError,
  measure,
  METRICS,
  nothingJudged,
  readEvaluating,
  requireJudged,
  type Evaluating,
} from '../eval/measure.js';
import { holdOut, readMethod, splitOff } from '../eval/split.js';
import type { EngineModel } from '../model/engine-model.js';
import { readPlan, type Plan } from './options.js';
import { readTrainingData, training } from './train.js';
import type { Metrics, MetricValues } from '../types.js';
import type { Work } from '../work.js';

const DEFAULT_FOLDS = 5;
const TUNING_HOLDOUT = 0.2;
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

/** For each name, `combine` of the values that the records have. */
function combined<Values extends object>(records: Values[], combine: (values: number[]) => number): Values {
  const entries = records.flatMap((record) => Object.entries(record) as [string, number][]);
  const valuesOf = (name: string) =>
    entries.flatMap(([key, value]) => (key === name && !Number.isNaN(value) ? value : []));
  return Object.fromEntries(
    Array.from(new Set(entries.map(([name]) => name)), (name) => [name, combine(valuesOf(name))]),
  ) as Values;
}

function meanOf(folds: Metrics[]): Metrics {
  const errors = folds.map(({ standardErrors }) => standardErrors);
  return {
    ...combined(folds, (values) => values.reduce((sum, value) => sum + value, 0) / values.length),
    standardErrors: combined<MetricValues>(errors, (values) => Math.hypot(...values) / values.length),
  };
}

/** The parts of the rows to hold out in turn. */
interface Parts {
  count: number;
  holdOut(part: number): Work<Holdout>;
}

function* foldsOf(table: Interactions, folds: unknown, seed: number): Work<Parts> {
  const count = integerIn('folds', folds, 2, MOST_TRIALS);
  if (table.length < count)
    throw new RangeError(`The data has ${table.length} rows, too few for ${count} folds.`);
  const keys = yield* randomKeys(table, seed);
  const boundary = (fold: number) => Math.floor((fold * table.length) / count);
  return { count, holdOut: (fold) => randomPart(keys, boundary(fold), boundary(fold + 1)) };
}

/** Trains and measures each plan with each part held out. `laterRuns` is how many trainings follow these. */
function* tryPlans(
  engine: Engine,
  table: Interactions,
  plans: Plan[],
  evaluating: Evaluating,
  parts: Parts,
  laterRuns: number,
): Work<CrossValidation[]> {
  checkScale(table, plans[0].scale);
  const results = plans.map((): Metrics[] => []);
  for (let part = 0; part < parts.count; part++) {
    const split = yield* splitOff(table, yield* parts.holdOut(part));
    for (const [number, plan] of plans.entries()) {
      const run = asRun(plan, part * plans.length + number, parts.count * plans.length + laterRuns);
      const model = yield* training(engine, split.training, run);
      try {
        results[number].push(yield* measure(model, split.testing, evaluating));
      } finally {
        model.dispose();
      }
    }
  }
  return results.map((folds) => ({ folds, mean: requireJudged(meanOf(folds), evaluating) }));
}

/** @internal */
export function* crossValidating(
  engine: Engine,
  data: unknown,
  options: Record<string, unknown>,
): Work<CrossValidation> {
  const plan = readPlan(options, ['folds', ...EVALUATING]);
  const evaluating = readEvaluating(options);
  const table = yield* readTrainingData(data);
  const folds = yield* foldsOf(table, options.folds ?? DEFAULT_FOLDS, plan.seed);
  return (yield* tryPlans(engine, table, [plan], evaluating, folds, 0))[0];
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
  const own = ['search', 'metric', 'by', 'folds', ...EVALUATING];
  const combinations = combinationsOf(options.search);
  const plans = combinations.map((combination) => readPlan({ ...options, ...combination }, own));
  const metric = oneOf('metric', options.metric ?? 'ndcg', METRICS);
  const [by, evaluating, { seed }] = [readMethod(options.by), readEvaluating(options), plans[0]];
  if (options.folds !== undefined && by !== 'random')
    throw invalid('by', by, '"random" or left out with folds');
  const table = yield* readTrainingData(data);
  const parts: Parts =
    options.folds === undefined
      ? { count: 1, holdOut: () => holdOut(table, by, TUNING_HOLDOUT, seed) }
      : yield* foldsOf(table, options.folds, seed);
  const results = yield* tryPlans(engine, table, plans, evaluating, parts, 1);

  const trials = results.map(({ mean }, number) => {
    const score = mean[metric];
    if (Number.isNaN(score)) throw nothingJudged(mean, evaluating);
    if (score !== undefined) return { options: combinations[number], score, metrics: mean };
    throw new TypeError(
      `metric is ${show(metric)}, but "${plans[number].algorithm}" only ranks on this data. Use a ranking metric, such as "ndcg".`,
    );
  });
  const sign = isError(metric) ? -1 : 1;
  const best = trials.reduce(
    (leader, { score }, number) => (sign * score > sign * trials[leader].score ? number : leader),
    0,
  );
  const runs = parts.count * plans.length + 1;
  const model = yield* training(engine, table, asRun(plans[best], runs - 1, runs));
  const fixed = Object.entries(options).filter(([name]) => ![...own, 'onProgress', 'signal'].includes(name));
  return { options: { ...Object.fromEntries(fixed), ...combinations[best] }, model, trials };
}
