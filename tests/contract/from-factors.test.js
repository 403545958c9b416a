import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fromFactors, load, train } from 'latentrec';
import { assertNear, assertSound } from '../support/assertions.js';
import { historyOf, itemsOf, planted } from '../support/data.js';
import { termsOf } from '../support/saved.js';
import { describeEach } from '../support/variants.js';

const ROWS = planted().rows.map((row) => ({ ...row, rating: Math.min(Math.max(row.rating, 1), 5) }));
const HISTORY = historyOf(ROWS, 3);
const scoresOf = (model, who) => model.items.slice(0, 40).map((item) => model.explain(who, item).score);

describeEach(
  [
    { algorithm: 'mf', solver: 'als', regularization: 0.1 },
    { algorithm: 'biased-mf', regularization: { users: 0.05, items: 0.1, biases: 0.2 } },
    { algorithm: 'biased-mf', regularization: 0.05, shrinkage: 2, loss: 'huber', huberThreshold: 0.3 },
    { algorithm: 'implicit-als', regularization: 2, alpha: 3 },
    {
      algorithm: 'implicit-als',
      regularization: 0.1,
      alpha: 3,
      penalize: 'interactions',
      confidence: 'log',
      epsilon: 2,
    },
  ],
  (objective) => {
    async function exported() {
      const trained = await train(ROWS, { ...objective, factors: 5 });
      const { mean, ...terms } = termsOf(trained);
      const [users, items] = [terms.users, terms.items].map((side) =>
        side.map((row, id) => ({ id, ...row })),
      );
      return { trained, users, source: { items, mean, scale: [1, 5], objective } };
    }

    test('scores users and visitors as the model that the factors came from', async () => {
      const { trained, users, source } = await exported();
      const model = await fromFactors({ ...source, users });
      for (const each of [model, await load(model.save({ users: true }))]) {
        for (const who of [3, HISTORY, 'stranger']) assertNear(scoresOf(each, who), scoresOf(trained, who));
        assertSound(each, [1, 5]);
      }
      assert.equal(model.predictsRatings, trained.predictsRatings);
    });

    test('serves visitors, and takes updates, from the items alone', async () => {
      const { trained, source } = await exported();
      const model = await fromFactors(source);
      assertNear(scoresOf(model, HISTORY), scoresOf(trained, HISTORY));
      assert.throws(() => model.recommend(3), /history/);
      model.update(HISTORY);
      assert.deepEqual(model.recommend(3), model.recommend(HISTORY));
    });
  },
);

const SOURCE = {
  items: [
    { id: 'x', factors: [1, 2], bias: 0.5 },
    { id: 'y', factors: Float64Array.of(-3, 0) },
  ],
  users: [{ id: 7, factors: [2, 1], bias: 0.25 }],
  mean: 3,
  objective: { algorithm: 'biased-mf', regularization: 0.1 },
};

test('predicts the mean plus biases plus the product, clipped only to a given scale', async () => {
  const predictions = (model) => ['x', 'y'].map((item) => model.predict('7', item));
  assert.deepEqual(predictions(await fromFactors(SOURCE)), [7.75, -2.75]);
  assert.deepEqual(predictions(await fromFactors({ ...SOURCE, scale: [1, 5] })), [5, 1]);
});

test("an update hides an imported user's seen items, and keeps the vector that their unknown history gave", async () => {
  const model = await fromFactors(SOURCE);
  model.update([{ user: 7, item: 'x', rating: 1 }]);
  assert.deepEqual(itemsOf(model.recommend(7)), ['y']);
  assert.deepEqual([...model.userFactors(7)], [2, 1]);
});

test('names what is wrong with its input', async () => {
  const [x] = SOURCE.items;
  for (const [change, message] of [
    [{ items: [] }, /items is empty/],
    [{ items: [x, x] }, /items\[1\].*"x".*twice/],
    [{ items: [x, { id: 'y', factors: [1] }] }, /items\[1\].*1 values.*2/],
    [{ items: [{ id: 'x', factors: [1, NaN] }] }, /items\[0\].*NaN/],
    [{ users: [{ id: 7, factors: [1, 2, 3] }] }, /users\[0\].*3 values/],
    [{ mean: '3' }, /mean is "3"/],
    [{ objective: undefined }, /objective is missing/],
    [{ objective: { algorithm: 'bpr', regularization: 1 } }, /objective.algorithm is "bpr"/],
    [{ objective: { algorithm: 'biased-mf' } }, /objective.regularization is missing/],
    [{ objective: { algorithm: 'mf', regularization: 1 } }, /items\[0\].*bias.*biased-mf/],
    [{ objective: { ...SOURCE.objective, factors: 3 } }, /objective.factors is 3/],
    [{ item: [] }, /no option "item"/],
  ]) {
    await assert.rejects(fromFactors({ ...SOURCE, ...change }), message);
  }
});
