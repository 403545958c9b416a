// What every model promises about predicted ratings.

import assert from 'node:assert/strict';
import { before, test } from 'node:test';
import { train } from 'latentrec';
import { assertBelow, assertNear } from '../support/assertions.js';
import { mean, planted, rms, START } from '../support/data.js';
import { partition, rmseOf, TASTES } from '../support/held-out.js';
import { PEOPLE, ROWS, USER } from '../support/people.js';
import { termsOf } from '../support/saved.js';
import { describeEach, METHODS, nameOf, predicts, VARIANTS } from '../support/variants.js';

describeEach(VARIANTS, (options) => {
  let model;
  before(async () => (model = await train(ROWS, options)));

  if (predicts(options)) {
    test('predict, predictMany and recommend agree', () => {
      for (const who of PEOPLE) {
        for (const { item, rating } of model.recommend(who, { time: START })) {
          assert.equal(model.predict(who, item, { time: START }), rating);
        }
      }
      const rows = [
        ...ROWS.slice(0, 40).reverse(),
        { user: 'stranger', item: 'film-1' },
        { user: USER, item: 'unknown' },
      ];
      const expected = rows.map(({ user, item, time }) => model.predict(user, item, { time }));
      assert.deepEqual(model.predictMany(rows), Float32Array.from(expected));
      assert.deepEqual(model.predictMany([]), new Float32Array());
    });
  } else {
    test('refuses to predict ratings', () => {
      assert.throws(() => model.predict(USER, 'film-1'), /only ranks/);
      assert.throws(() => model.predictMany(ROWS), /only ranks/);
      assert.deepEqual(Object.keys(model.recommend(USER)[0]), ['item', 'score']);
    });
  }
});

const SMALL = planted({ users: 30, items: 20 }).rows;

describeEach(
  ['baseline', 'biased-mf', 'funk'].map((algorithm) => ({ algorithm })),
  (options) => {
    test('predicts the mean plus the known bias for an unknown user or item', async () => {
      const model = await train(SMALL, options);
      const terms = termsOf(model);
      assertNear(terms.mean, mean(SMALL.map(({ rating }) => rating)));
      assertNear(model.predict('who', 'what'), terms.mean);
      assertNear(model.predict(4, 'what'), terms.mean + terms.users[4].bias);
      assertNear(model.predict('who', 4), terms.mean + terms.items[4].bias);
    });
  },
);

describeEach(VARIANTS.filter(predicts), (options) => {
  test('predicts an unknown user or item as about the average one', async () => {
    const model = await train(SMALL, options);
    assertNear(model.predict('who', 4), mean(model.users.map((user) => model.predict(user, 4))), 0.25);
    assertNear(model.predict(4, 'what'), mean(model.items.map((item) => model.predict(4, item))), 0.25);
    assertNear(model.predict('who', 'what'), mean(SMALL.map(({ rating }) => rating)), 0.25);
  });
});

for (const options of METHODS.filter(predicts)) {
  test(`${nameOf(options)}: with no attributes, new users and items are predicted about as well as by the mean`, async () => {
    for (const field of ['user', 'item']) {
      const parts = partition(TASTES, (row) => row[field] < 10);
      // The mean over all pairs. That of the ratings is higher, because people mostly rate what they like.
      const average = 3;
      assertBelow(
        await rmseOf(parts, options),
        1.02 * rms(parts.testing.map(({ rating }) => rating - average)),
        field,
      );
    }
  });
}
