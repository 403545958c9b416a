import type { Interactions } from '../data/interactions.js';

import { integerIn, numberIn } from '../errors.js';
import { limits } from '../limits.js';
import type { EngineModel } from '../model/engine-model.js';
import { translate } from '../model/translate.js';
import type { Metrics } from '../types.js';
import type { Work } from '../work.js';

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
  model: EngineModel,
  testing: Interactions,
  k: number,
  relevantFrom: number,
): Work<Metrics> {
  const { batch, items } = yield* translate(model, testing);
  const { rmse, mae, ...rest } = yield* model.run(
    (module, handle) => module.startEvaluating(handle, batch, items, k, relevantFrom),
    (module, job) => module.metricsOf(job),
  );
  return rest.ratings > 0 ? { rmse, mae, ...rest } : rest;
}
