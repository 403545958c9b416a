// What the tests of update, forget and save start from.

import { before } from 'node:test';
import { load, train } from 'latentrec';
import { historyOf, stars, START } from './data.js';

export const ROWS = stars();
export const USER = 'person-13';
export const HISTORY = historyOf(ROWS, USER);
export const NEWS = [
  { user: 'newcomer', item: 'film-1', rating: 5, time: START },
  { user: 'newcomer', item: 'premiere', rating: 2 },
  { user: USER, item: 'premiere', rating: 4, weight: 2 },
];

/** Inside `describeEach`: trains once, and gives `original()` for that model and `copy()` for one to change. */
export function trainedOnce(options) {
  let original;
  before(async () => (original = await train(ROWS, options)));
  return { original: () => original, copy: (model = original) => load(model.save({ users: true })) };
}

export const answersTo = (model, people) =>
  people.map((who) => [
    model.recommend(who),
    model.recommend(who, { count: Infinity, includeSeen: true, novelty: 0.5, time: START }),
    model.explain(who, 'film-5'),
    model.similarItems('film-5'),
  ]);
