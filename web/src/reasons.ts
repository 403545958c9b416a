import type { Id, Model, ScoreOptions, Who } from 'latentrec';
import { isPersonal } from './training/algorithms.js';

/** Contributions smaller than this share of the largest are not worth a mention. */
const LEAST_SHARE = 0.25;
/** Nor are those too small to show in the first three digits of the score. */
const LEAST_OF_SCORE = 0.001;

/** The one or two items of a history that did the most to raise an item in someone's list. */
export function mainCauses(model: Model, who: Who, item: Id, options?: ScoreOptions): string[] {
  // A generous rater's history raises every score of `baseline` alike, which is no reason for any one item.
  if (!isPersonal(model.algorithm)) return [];
  const { score, because } = model.explain(who, item, options);
  return because
    .slice(0, 2)
    .filter(
      ({ contribution }) =>
        contribution > Math.max(LEAST_OF_SCORE * Math.abs(score), LEAST_SHARE * because[0].contribution),
    )
    .map(({ item }) => String(item));
}
