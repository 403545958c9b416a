// Weights of ratings that differ widely and mean nothing.

import { test } from 'node:test';
import { assertBelow } from '../support/assertions.js';
import { groupBy, movieLens, random } from '../support/data.js';
import { partition, rmseOf } from '../support/held-out.js';
import { isPersonal, METHODS, nameOf, predicts } from '../support/variants.js';

const FILMS = [...groupBy(movieLens('ratings'), 'item').values()].filter((rows) => rows.length >= 40);
const { training, testing } = partition(FILMS.flat(), (_, at) => at % 5 === 0);
const { normal } = random();
const WEIGHTED = { training: training.map((row) => ({ ...row, weight: Math.exp(1.5 * normal()) })), testing };
const baseline = await rmseOf(WEIGHTED, { algorithm: 'baseline' });

for (const options of METHODS.filter(predicts).filter(isPersonal)) {
  // These barely reach baseline, or do not, without any weights.
  const allowance = { svd: 1.06, hebbian: 1.02, rsnmf: 1.02 }[options.algorithm] ?? 1;
  test(`${nameOf(options)}: predicts as well as baseline under log-normal weights`, async () =>
    assertBelow(await rmseOf(WEIGHTED, options), allowance * baseline, 'RMSE'));
}
