import { readData } from './data/read.js';
import { invalid, knownOptions } from './errors.js';
import { EVALUATING, measure, readEvaluating } from './eval/measure.js';
import { Model } from './model.js';
import type { Data, EvaluateOptions, Metrics } from './types.js';
import { inSlices } from './work.js';

/** Measures a model on held-out rows: the error of its ratings, and the quality of its top `k` over the whole catalogue. */
export async function evaluate(model: Model, testing: Data, options?: EvaluateOptions): Promise<Metrics> {
  if (!(model instanceof Model)) throw invalid('The model', model, 'a model from train, load or fromFactors');
  const live = Model.live(model);
  const [k, relevantFrom] = readEvaluating(knownOptions('evaluate', options, EVALUATING));
  const table = await inSlices(readData(testing));
  if (table.length === 0) throw new RangeError('The testing data has no rows.');
  return inSlices(measure(live, table, k, relevantFrom));
}
