// Ratings that are given close together in time.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { load, train } from 'latentrec';
import { assertBelow, assertNear, bytesOf } from '../support/assertions.js';
import { DAY, historyOf, planted, random, range, START, sum } from '../support/data.js';
import { partition, rmseOf } from '../support/held-out.js';
import { parseSaved, termsOf } from '../support/saved.js';

const PLAIN = planted({ users: 200, items: 100 }).rows;

// Each user rates in five sittings of ten minutes, each with a mood of its own.
const { normal, below } = random(2);
const MOODS = range(200).map(() => range(5).map(() => 0.4 * normal()));
const MOODY = PLAIN.map((row) => {
  const sitting = below(5);
  const time = START + 60 * DAY * sitting + below(600_000);
  return { ...row, rating: row.rating + MOODS[row.user][sitting], time };
});

const undated = (rows) => rows.map((row) => ({ ...row, time: undefined }));

for (const algorithm of ['auto', 'bayesian-mf', 'fm']) {
  test(`${algorithm}: times help within a sitting, and cost nothing after the last`, async () => {
    const ratio = async (isTesting) => {
      const { training, testing } = partition(MOODY, isTesting);
      const without = await rmseOf({ training: undated(training), testing }, { algorithm });
      return (await rmseOf({ training, testing }, { algorithm })) / without;
    };
    assertBelow(await ratio((_, at) => at % 5 === 0), 0.8);
    assertBelow(await ratio(({ time }) => time >= START + 240 * DAY), 1.005);
  });
}

test("a prediction gains the kernel means of the history's residuals", async () => {
  const trained = await train(MOODY, { algorithm: 'bayesian-mf', scale: [-20, 20] });
  const model = await load(trained.save({ users: true }));
  const { array } = termsOf(model);
  const [gains, [longestSpan], [shrinkage]] = ['gains', 'longestSpan', 'shrinkage'].map((name) =>
    array(`sittings.${name}`),
  );
  const history = historyOf(MOODY, 3);
  const visitor = history.slice(0, 12).map((row, at) => ({ ...row, weight: at % 2 ? 1 : 0.5 }));
  for (const [who, rows] of [
    [3, history],
    [visitor, visitor],
  ]) {
    const residuals = rows.map(({ item, rating }) => rating - model.explain(who, item).score);
    for (const time of [START - DAY, rows[0].time, rows[1].time + 5000, START + 400 * DAY]) {
      const effects = gains.map((gain, span) => {
        const near = rows.map(
          (row) => (row.weight ?? 1) * Math.exp((-Math.abs(time - row.time) * 8 ** span) / longestSpan),
        );
        return (gain * sum(near.map((weight, at) => weight * residuals[at]))) / (sum(near) + shrinkage);
      });
      assertNear(model.predict(who, 7, { time }) - model.predict(who, 7), sum(effects));
    }
    assert.deepEqual(
      model.recommend(who, { time: rows[0].time, only: [99], includeSeen: true })[0].rating,
      model.predict(who, 99, { time: rows[0].time }),
    );
  }
});

test('times that tell nothing are not used', async () => {
  const hasGains = async (rows) =>
    'rater.0.factors.sittings.gains' in parseSaved(bytesOf(await train(rows))).arrays;
  const atOnce = PLAIN.map((row) => ({ ...row, time: START }));
  assert.deepEqual(await Promise.all([MOODY, PLAIN, atOnce].map(hasGains)), [true, false, false]);
});
