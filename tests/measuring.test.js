import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { crossValidate, evaluate, split, train, tune } from 'latentrec';
import { assertBelow, assertNear, assertSameModel } from './support/assertions.js';
import {
  groupBy,
  historyOf,
  itemsOf,
  mean,
  ndcg,
  planted,
  range,
  rms,
  rowsOf,
  sum,
  unrated,
} from './support/data.js';

const ROWS = planted({ appeal: 1 }).rows.map((row, at) => ({
  ...row,
  time: new Date(row.time),
  weight: 1 + (at % 2),
}));

describe('split', () => {
  for (const by of ['random', 'time', 'user']) {
    test(`by ${by} puts each row, unchanged, in one part`, () => {
      const { training, testing } = split(ROWS, { by, holdout: 0.3 });
      assert.deepEqual(
        [...training, ...testing].sort((a, b) => a.user - b.user || a.item - b.item),
        ROWS,
      );
      assert.deepEqual([training.length, testing.length], [[...training].length, [...testing].length]);
      assertNear(testing.length, 0.3 * ROWS.length, by === 'user' ? 15 : 0.5);
    });
  }

  test('holds out a fifth by default, chosen by the seed', () => {
    const held = (options) => [...split(ROWS, options).testing];
    assert.equal(held().length, Math.round(ROWS.length / 5));
    assert.deepEqual(held(), held());
    for (const by of ['random', 'user']) assert.notDeepEqual(held({ by, seed: 1 }), held({ by, seed: 2 }));
  });

  test('by time holds out the latest rows', () => {
    const [earlier, later] = Object.values(split(ROWS, { by: 'time' })).map((part) =>
      [...part].map(({ time }) => time),
    );
    assert.ok(Math.max(...earlier) <= Math.min(...later));
  });

  test("by user holds out that share of each user's rows, and leaves each user some", () => {
    const { training, testing } = split([...ROWS, { user: 'once', item: 0 }], { by: 'user', holdout: 0.25 });
    for (const [user, rows] of groupBy(ROWS, 'user'))
      assertNear(historyOf([...testing], user).length, rows.length / 4, 0.5);
    assert.equal(historyOf([...training], 'once').length, 1);
  });

  test('a model trained on one part knows nothing of the other', async () => {
    const { training, testing } = split(rowsOf(['a', 'x'], ['b', 'y']));
    const [[held], model] = [[...testing], await train(training)];
    assert.ok(!model.hasUser(held.user) && !model.hasItem(held.item));
  });
});

describe('evaluate', () => {
  const parts = split(ROWS);
  const training = [...parts.training];
  const testing = [
    ...[...parts.testing].map((row, at) => (at % 5 ? row : { ...row, rating: undefined })),
    ...rowsOf(['stranger', 0, 5], ['stranger', 1, 1], ['other', 0], [0, 'unknown', 5]),
  ];

  function reference(model, { k = 10, relevantFrom = mean(training.map(({ rating }) => rating)) }) {
    const relevant = testing.filter(({ user, rating }) => model.hasUser(user) && !(rating < relevantFrom));
    const judged = [...groupBy(relevant, 'user')].map(([user, wanted]) => {
      const list = model.recommend(user, { count: k });
      return {
        list,
        wanted,
        hits: range(list.length).filter((place) => itemsOf(wanted).includes(list[place].item)),
      };
    });
    const average = (metric) => mean(judged.map(metric));
    const rated = model.predictsRatings ? testing.filter(({ rating }) => rating !== undefined) : [];
    const errors = rated.map(({ user, item, rating, time }) => model.predict(user, item, { time }) - rating);
    return {
      ...(model.predictsRatings && { rmse: rms(errors), mae: mean(errors.map(Math.abs)) }),
      precision: average(({ hits }) => hits.length / k),
      recall: average(({ hits, wanted }) => hits.length / wanted.length),
      ndcg: average(({ list, wanted }) => ndcg(list, wanted, k)),
      map: average(
        ({ hits, wanted }) =>
          sum(hits.map((place, found) => (found + 1) / (place + 1))) / Math.min(k, wanted.length),
      ),
      hitRate: average(({ hits }) => Number(hits.length > 0)),
      coverage: new Set(judged.flatMap(({ list }) => itemsOf(list))).size / model.items.length,
      users: judged.length,
      skippedUsers: 2,
      ratings: rated.length,
    };
  }

  for (const algorithm of ['auto', 'time-svd++', 'nmf', 'popular']) {
    test(`agrees with a plain reference on ${algorithm}`, async () => {
      const model = await train(training, { algorithm });
      for (const options of [{}, { k: 2, relevantFrom: 2 }, { k: 100 }]) {
        const [actual, expected] = [await evaluate(model, testing, options), reference(model, options)];
        assert.deepEqual(Object.keys(actual).sort(), Object.keys(expected).sort());
        for (const name in expected) assertNear(actual[name], expected[name], 1e-6, name);
      }
    });
  }

  test('has no errors without ratings, and no NaN without known users', async () => {
    const metrics = await evaluate(await train(training), rowsOf(['stranger', 0]));
    assert.deepEqual(
      Object.entries(metrics).filter(([, value]) => value !== 0),
      [['skippedUsers', 1]],
    );
  });
});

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
    for (const name in folds[0]) assertNear(average[name], mean(folds.map((fold) => fold[name])), 1e-12);
    assert.deepEqual(
      fractions,
      fractions.toSorted((a, b) => a - b),
    );
    assert.equal(fractions.indexOf(1), fractions.length - 1);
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
