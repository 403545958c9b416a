import type { Interactions } from '../data/interactions.js';
import { readData } from '../data/read.js';
import { integerIn, knownOptions, numberIn } from '../errors.js';
import { limits } from '../limits.js';
import { Model } from '../model/model.js';
import type { Served } from '../model/served.js';
import type { Data, EvaluateOptions, Metrics } from '../types.js';
import { inSlices, type Work } from '../work.js';

/** @internal */
export const EVALUATING = ['k', 'relevantFrom'];

/** @internal */
export function readEvaluating({
  k = 10,
  relevantFrom,
}: Record<string, unknown>): [k: number, relevantFrom: number] {
  const { items, magnitude } = limits;
  return [
    integerIn('k', k, 1, items),
    relevantFrom === undefined ? NaN : numberIn('relevantFrom', relevantFrom, -magnitude, magnitude),
  ];
}

/** @internal With a `k` of 0, only the errors are measured. A `relevantFrom` of NaN is the training mean. */
export function* measure(
  served: Served,
  testing: Interactions,
  k: number,
  relevantFrom: number,
): Work<Metrics> {
  const { batch, items } = yield* served.translate(testing);
  const { handle } = served;
  const { rmse, mae, ...rest } = yield* served.run<Required<Metrics>>(
    (module) => module.startEvaluating(handle, batch, items, k, relevantFrom),
    (job) => job.metrics(),
  );
  return rest.ratings > 0 ? { rmse, mae, ...rest } : rest;
}

/** Measures a model on held-out rows: the error of its ratings, and the quality of its top `k` over the whole catalogue. */
export async function evaluate(model: Model, testing: Data, options?: EvaluateOptions): Promise<Metrics> {
  const served = Model.servedBy(model);
  const [k, relevantFrom] = readEvaluating(knownOptions('evaluate', options, EVALUATING));
  const table = await inSlices(readData(testing));
  if (table.length === 0) throw new RangeError('The testing data has no rows.');
  return inSlices(measure(served, table, k, relevantFrom));
}
