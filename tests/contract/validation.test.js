// Stopping early, for every algorithm.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { evaluate, split, train } from 'latentrec';
import { assertBelow, assertNear, assertSameFit, assertSound } from '../support/assertions.js';
import { historyOf, itemsOf, planted, unrated } from '../support/data.js';
import { ROWS, trainWithReports } from '../support/training.js';
import { describeEach, predicts, VARIANTS } from '../support/variants.js';

const { training, testing } = split(ROWS);

describeEach(VARIANTS, (options) => {
  test('keeps the epoch with the best validation loss', async () => {
    const { model, reports } = await trainWithReports(training, { ...options, validation: testing });
    const { rmse, ndcg } = await evaluate(model, testing);
    assertNear(
      predicts(options) ? rmse : 1 - ndcg,
      Math.min(...reports.flatMap((report) => report.validationLoss ?? [])),
      1e-9,
    );
    assert.equal(reports.at(-1).fraction, 1);
  });

  test('never recommends back the rows that a validation fraction held out', async () => {
    const { model: validated, reports } = await trainWithReports(ROWS, { ...options, validation: 0.3 });
    assert.ok(Number.isFinite(reports.at(-1).validationLoss));
    for (const user of validated.users) {
      assert.equal(
        validated.recommend(user, { count: Infinity }).length,
        new Set(itemsOf(ROWS)).size - historyOf(ROWS, user).length,
      );
    }
    assertSound(validated);
  });
});

test('a validation fraction only chooses the epoch, and the model is then trained on every row', async () => {
  assertSameFit(await train(unrated(ROWS), { validation: 0.2 }), await train(unrated(ROWS)));

  const options = { algorithm: 'biased-mf', epochs: 500, factors: 4, learningRate: 0.03, regularization: 0 };
  const noisy = split(planted({ noise: 1, density: 0.3 }).rows);
  const { model, reports } = await trainWithReports(noisy.training, { ...options, validation: 0.2 });
  const { epoch } = reports.toSorted((a, b) => a.validationLoss - b.validationLoss)[0];
  const stopped = await train(noisy.training, { ...options, epochs: epoch });
  assert.deepEqual(model.predictMany(noisy.testing), stopped.predictMany(noisy.testing));
  const fractions = reports.map(({ fraction }) => fraction);
  assert.deepEqual(
    [fractions.toSorted((a, b) => a - b), fractions.indexOf(1)],
    [fractions, fractions.length - 1],
  );
});

test('validation stops a model that has begun to overfit', async () => {
  const options = { algorithm: 'biased-mf', epochs: 500, factors: 4, learningRate: 0.03, regularization: 0 };
  const noisy = split(planted({ noise: 1, density: 0.3 }).rows);
  const { model, reports } = await trainWithReports(noisy.training, {
    ...options,
    validation: noisy.testing,
  });
  const [stopped, overfitted] = await Promise.all(
    [model, await train(noisy.training, options)].map((each) => evaluate(each, noisy.testing)),
  );
  assertBelow(reports.length, 100);
  assertBelow(stopped.rmse, 0.95 * overfitted.rmse);
});
