// Every algorithm learns what there is to learn.

import assert from 'node:assert/strict';
import { before, test } from 'node:test';
import { evaluate, load, split, train } from 'latentrec';
import { assertBelow, placeOfCopy } from '../support/assertions.js';
import { grid, groupBy, mean, movieLens, ndcg, planted, rms } from '../support/data.js';
import { describeEach, hasFactors, isPersonal, METHODS, predicts, withOffered } from '../support/variants.js';

// The films with many ratings are enough to tell good from bad, and keep this quick.
const FILMS = [...groupBy(movieLens('ratings'), 'item').values()].filter((rows) => rows.length >= 40);
const { training, testing } = split(FILMS.flat());
const [TRAINING, TESTING] = [[...training], [...testing]];
const HISTORIES = groupBy(TRAINING, 'user');
const LIKED = groupBy(
  TESTING.filter(({ user, rating }) => rating >= 4 && HISTORIES.has(user)),
  'user',
);

const measure = (model) => evaluate(model, testing, { relevantFrom: 4 });
const baseline = await measure(await train(training, { algorithm: 'baseline' }));
const popular = await measure(await train(training, { algorithm: 'popular' }));

describeEach(METHODS.filter(isPersonal), (options) => {
  let model, metrics;
  before(async () => (metrics = await measure((model = await train(training, options)))));

  if (predicts(options)) {
    // Methods without learned biases, or that fill in the blanks, are only expected to come close.
    const allowance = { svd: 1.06, hebbian: 1.02, mf: 1.02, rsnmf: 1.02 }[options.algorithm] ?? 1;
    test('predicts real ratings as well as baseline', () =>
      assertBelow(metrics.rmse, allowance * baseline.rmse));

    test("predicts as well from a stored user's history", async () => {
      const visitors = await load(model.save({ users: false, minUsers: 1 }));
      // One update folds each history in once, where predict would do so for every row.
      visitors.update(training);
      const known = TESTING.filter(({ user }) => HISTORIES.has(user));
      assertBelow((await evaluate(visitors, known)).rmse, (await evaluate(model, known)).rmse + 0.015);
    });

    test('recovers planted factors', async () => {
      const { rows, truth } = planted({ users: 120, items: 80, density: 0.5, noise: 0.2 });
      const pairs = grid(120, 80, () => ({}));
      const [error, biasesAlone] = await Promise.all(
        [
          withOffered(options, { factors: 5, epochs: 150, regularization: 0.02 }),
          { algorithm: 'baseline' },
        ].map(async (each) => {
          const predictions = (await train(rows, each)).predictMany(pairs);
          return rms(pairs.map(({ user, item }, at) => predictions[at] - truth(user, item)));
        }),
      );
      // Filling half of the table with means hides half of the signal, and a mean over neighbours cannot reach
      // beyond the user's own ratings.
      assertBelow(error, (options.algorithm === 'svd' ? 0.8 : hasFactors(options) ? 0.5 : 0.6) * biasesAlone);
    });
  }

  if (!predicts(options) || options.algorithm === 'auto') {
    test('ranks real films above popular', () => assertBelow(1.1 * popular.ndcg, metrics.ndcg));

    test("ranks as well from a stored user's history", async () => {
      const lists = await model.recommendMany([...LIKED.keys()].map((user) => HISTORIES.get(user)));
      assertBelow(
        0.93 * metrics.ndcg,
        mean([...LIKED.values()].map((liked, at) => ndcg(lists[at], liked, 10))),
      );
    });
  }

  test('loses almost nothing in int8', async () => {
    const small = await measure(await load(model.save({ users: true, precision: 'int8' })));
    if (predicts(options)) assertBelow(small.rmse, metrics.rmse + 0.002);
    if (!predicts(options) || options.algorithm === 'auto') assertBelow(0.99 * metrics.ndcg, small.ndcg);
  });

  test("finds an item added with another's ratings among its nearest", () => {
    const places = [1, 2, 6, 10, 260, 4306].map((film) => placeOfCopy(model, TRAINING, film));
    assertBelow(mean(places), 10, `mean of the places ${places}`);
  });

  test('finds a stored user among those nearest to their own history', () => {
    const users = [...HISTORIES.keys()].filter((user) => HISTORIES.get(user).length >= 50).slice(0, 20);
    const found = users.filter((id) => model.similarUsers(HISTORIES.get(id)).some(({ user }) => user === id));
    assert.ok(found.length >= 15, `${found.length} of 20`);
  });
});
