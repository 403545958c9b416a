import type { Id, Model, ScoreOptions, Signal, Who } from 'latentrec';
import { isPersonal } from './training/algorithms.js';

/** Contributions smaller than this share of the largest are not worth a mention. */
const LEAST_SHARE = 0.15;
/** Nor are those too small to show in the first three digits of the score. */
const LEAST_OF_SCORE = 0.001;

export interface Reasons {
  /** The one or two entries of the history that did the most to raise the item. */
  causes: { item: Id }[];
  /** The kinds of evidence that did, for a model that blends several. */
  signals: Signal[];
}

export function reasonsFor(model: Model, who: Who, item: Id, options?: ScoreOptions): Reasons {
  // A generous rater's history raises every score of `baseline` alike, which is no reason for any one item.
  if (!isPersonal(model.algorithm)) return { causes: [], signals: [] };
  const { score, because, signals } = model.explain(who, item, options);
  const main = <Part extends { contribution: number }>(parts: Part[], most: number) =>
    parts
      .slice(0, most)
      .filter(
        ({ contribution }) =>
          contribution > Math.max(LEAST_OF_SCORE * Math.abs(score), LEAST_SHARE * parts[0].contribution),
      );
  return { causes: main(because, 2), signals: main(signals, 3).map(({ signal }) => signal) };
}
