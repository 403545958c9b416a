import { readData } from './data/read.js';
import { invalid, isRecord, knownOptions, located } from './errors.js';
import { EVALUATING, measure, readEvaluating, requireJudged } from './eval/measure.js';
import { measureRule } from './eval/rule.js';
import { Model } from './model.js';
import type { Data, EvaluateOptions, Metrics, Recommender } from './types.js';
import { inSlices } from './work.js';

export interface Evaluate {
  /** Measures a model on held-out rows: the error of its ratings, and the quality of its top `k` over the whole catalogue. */
  (model: Model, testing: Data, options?: EvaluateOptions): Promise<Metrics>;
  /** Measures a rule of your own in the same way. `training` gives each user's history. */
  (rule: Recommender, testing: Data, options: EvaluateOptions & { training: Data }): Promise<Metrics>;
}

/** @internal `hold` makes any model of the data. */
export function evaluator(hold: (data: Data) => Promise<Model>): Evaluate {
  return async (subject: unknown, testing: Data, given?: unknown) => {
    const live = subject instanceof Model ? Model.live(subject as Model) : undefined;
    if (!live && !(isRecord(subject) && typeof subject.recommend === 'function'))
      throw invalid(
        'The model',
        subject,
        'a model from train, load or fromFactors, or an object with recommend(history, options)',
      );
    const options = knownOptions('evaluate', given, [...EVALUATING, 'training']);
    const evaluating = readEvaluating(options);
    const table = await inSlices(readData(testing));
    if (table.length === 0) throw new RangeError('The testing data has no rows.');
    if (live) return requireJudged(await inSlices(measure(live, table, evaluating)), evaluating);

    if (options.training === undefined)
      throw invalid(
        'training',
        undefined,
        "given with a rule of your own: the rows that hold each user's history",
      );
    const holder = await hold(options.training as Data).catch((error: unknown) => {
      throw located('training', error);
    });
    try {
      return requireJudged(
        await inSlices(measureRule(subject as Recommender, Model.live(holder), table, evaluating)),
        evaluating,
      );
    } finally {
      holder.dispose();
    }
  };
}
