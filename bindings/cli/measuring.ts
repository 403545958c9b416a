import {
  evaluate,
  split,
  train,
  type EvaluateOptions,
  type Interactions,
  type Metrics,
  type Model,
  type SplitOptions,
} from 'latentrec/threads';

/** A model's metrics beside those of offering everyone the best-sellers. */
export interface Comparison {
  model: Metrics;
  bestSellers: Metrics;
}

export function hasAllTimes(data: Interactions): boolean {
  for (const { time } of data) if (!time) return false;
  return true;
}

/** Holds out some of `data`, and trains the best-sellers on the rest. */
export async function holdOut(data: Interactions, options: SplitOptions) {
  const { training, testing } = split(data, options);
  const popular = await train(training, { algorithm: 'popular' });
  async function compare(model: Model, given: EvaluateOptions): Promise<Comparison> {
    // A published model has no users, so it is measured as a rule that is given their histories.
    const measured = (each: Model) =>
      each.users.length > 0
        ? evaluate(each, testing, given)
        : evaluate({ recommend: each.recommend.bind(each) }, testing, { ...given, training });
    return { model: await measured(model), bestSellers: await measured(popular) };
  }
  return { training, testing, compare };
}
