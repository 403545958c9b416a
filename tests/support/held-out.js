// Comparing held-out errors, on data with the effect that an option is for.

import { evaluate, train } from 'latentrec';
import { assertBelow } from './assertions.js';
import { grid, random } from './data.js';

export const rmseOf = async ({ training, testing }, options) =>
  (await evaluate(await train(training, options), testing, { k: 1 })).rmse;

export async function assertHelps(parts, without, withIt, ratio) {
  assertBelow(await rmseOf(parts, withIt), ratio * (await rmseOf(parts, without)), 'RMSE');
}

export const partition = (rows, isTesting) => ({
  training: rows.filter((row, at) => !isTesting(row, at)),
  testing: rows.filter(isTesting),
});

export const [USERS, ITEMS] = [150, 60];
export const sign = (id) => (id % 2 ? 1 : -1);

/** Even users like even items and odd users odd ones, and people mostly touch what they like. */
export const TASTES = (() => {
  const { uniform, normal } = random();
  return grid(USERS, ITEMS, (user, item) => {
    const match = sign(user) * sign(item);
    return uniform() < 0.35 + 0.15 * match && { rating: 3 + match + 0.3 * normal() };
  });
})();
