import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { evaluate, split, train } from 'latentrec';
import { assertNear } from '../support/assertions.js';
import { groupBy, itemsOf, mean, ndcg, planted, range, rms, rowsOf, sum } from '../support/data.js';

const ROWS = planted({ appeal: 1 }).rows.map((row, at) => ({
  ...row,
  time: new Date(row.time),
  weight: 1 + (at % 2),
}));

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
      mrr: average(({ hits }) => 1 / ((hits[0] ?? Infinity) + 1)),
      hitRate: average(({ hits }) => Number(hits.length > 0)),
      coverage: new Set(judged.flatMap(({ list }) => itemsOf(list))).size / model.items.length,
      users: judged.length,
      lists: judged.length,
      skippedUsers: 2,
      ratings: rated.length,
    };
  }

  for (const algorithm of ['auto', 'time-svd++', 'nmf', 'popular']) {
    test(`agrees with a plain reference on ${algorithm}`, async () => {
      const model = await train(training, { algorithm });
      for (const options of [{}, { k: 2, relevantFrom: 2 }, { k: 100 }]) {
        const { standardErrors, ...actual } = await evaluate(model, testing, options);
        const expected = reference(model, options);
        assert.deepEqual(Object.keys(standardErrors), Object.keys(actual).slice(0, -4));
        assert.deepEqual(Object.keys(actual).sort(), Object.keys(expected).sort());
        for (const name in expected) assertNear(actual[name], expected[name], 1e-6, name);
      }
    });
  }

  test('never reports a figure for lists when it judged none', async () => {
    const model = await train(training);
    await assert.rejects(evaluate(model, rowsOf(['stranger', 0])), /1 of the testing users.*task: 'next'/);
    const { rmse, ndcg, lists } = await evaluate(model, rowsOf(['stranger', 0, 5]));
    assert.deepEqual([rmse > 0, ndcg, lists], [true, NaN, 0]);
  });
});

test('one relevant item, ranked first of five', async () => {
  const purchases = rowsOf(
    ...['ax', 'ay', 'bx', 'by', 'cz', 'cw', 'dz', 'dw', 'ex'].map((pair) => [...pair, 1]),
  );
  const { precision, recall, ndcg } = await evaluate(await train(purchases), rowsOf(['e', 'y', 1]), { k: 5 });
  assert.deepEqual([precision, recall, ndcg], [0.2, 1, 1]);
});
