import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { crossValidate, evaluate, split, train, tune } from 'latentrec';
import { assertBelow, assertNear, assertSameModel } from '../support/assertions.js';
import { mean, planted, sum, unrated } from '../support/data.js';

const ROWS = planted({ appeal: 1 }).rows.map((row, at) => ({ ...row, weight: 1 + (at % 2) }));

describe('crossValidate', () => {
  test('tests on every row once, and averages the folds', async () => {
    const fractions = [];
    const onProgress = ({ fraction }) => fractions.push(fraction);
    const { folds, mean: average } = await crossValidate(ROWS, {
      algorithm: 'baseline',
      folds: 4,
      onProgress,
    });
    assert.equal(folds.length, 4);
    assert.equal(sum(folds.map(({ ratings }) => ratings)), ROWS.length);
    const { standardErrors, ...means } = average;
    for (const name in means) assertNear(means[name], mean(folds.map((fold) => fold[name])), 1e-12);
    assertNear(standardErrors.rmse, Math.hypot(...folds.map((fold) => fold.standardErrors.rmse)) / 4, 1e-12);
    assert.deepEqual(
      fractions,
      fractions.toSorted((a, b) => a - b),
    );
    assert.equal(fractions.indexOf(1), fractions.length - 1);
  });

  test('a repeated pair stays on one side, so repeating every row improves nothing', async () => {
    const errorOf = async (rows) => (await crossValidate(rows, { algorithm: 'biased-mf' })).mean.rmse;
    assertNear(await errorOf([...ROWS, ...ROWS]), await errorOf(ROWS), 1e-3);
  });

  test('its first fold is what split, train and evaluate give', async () => {
    const [options, measuring] = [
      { algorithm: 'mf', factors: 3, seed: 7 },
      { k: 3, relevantFrom: 2 },
    ];
    const rows = ROWS.slice(0, 500);
    const { training, testing } = split(rows, { seed: 7 });
    const { folds } = await crossValidate(rows, { ...options, ...measuring });
    assert.equal(folds.length, 5);
    assert.deepEqual(folds[0], await evaluate(await train(training, options), testing, measuring));
  });

  test('can be aborted', async () => {
    const controller = new AbortController();
    const onProgress = ({ fraction }) => fraction > 0.5 && controller.abort();
    await assert.rejects(crossValidate(ROWS, { onProgress, signal: controller.signal }), {
      name: 'AbortError',
    });
  });
});

describe('tune', () => {
  test('tries every combination, and trains the one with the lowest error on all rows', async () => {
    const fixed = { algorithm: 'biased-mf', solver: 'als' };
    const { rows } = planted({ density: 0.8 });
    const search = { factors: [1, 2], regularization: [0.05, 100] };
    const { options, model, trials } = await tune(rows, { ...fixed, search, metric: 'rmse', folds: 3 });
    assert.deepEqual(
      trials.map(({ options }) => Object.values(options)),
      [
        [1, 0.05],
        [1, 100],
        [2, 0.05],
        [2, 100],
      ],
    );
    assert.deepEqual(options, { ...fixed, factors: 2, regularization: 0.05 });
    assert.equal(trials[2].score, (await crossValidate(rows, { ...options, folds: 3 })).mean.rmse);
    assertSameModel(model, await train(rows, options));
  });

  test('maximizes NDCG by default, and can choose the algorithm', async () => {
    const clicks = unrated(planted({ users: 200, appeal: 4 }).rows);
    const { options, trials } = await tune(clicks, { search: { algorithm: ['popular', 'auto'] } });
    assert.deepEqual(options, { algorithm: 'auto' });
    assertBelow(trials[0].score, trials[1].score);
    assert.equal(trials[1].score, trials[1].metrics.ndcg);
  });
});
