// Each extra earns its place, on data with the effect that it is for.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { evaluate, split, train } from 'latentrec';
import { assertBelow } from './support/assertions.js';
import {
  attributesOf,
  DAY,
  grid,
  historyOf,
  itemsOf,
  mean,
  planted,
  random,
  range,
  rms,
  START,
  unrated,
} from './support/data.js';
import { METHODS, nameOf, predicts, withOffered } from './support/variants.js';

const rmseOf = async ({ training, testing }, options) =>
  (await evaluate(await train(training, options), testing, { k: 1 })).rmse;

async function assertHelps(parts, without, withIt, ratio) {
  assertBelow(await rmseOf(parts, withIt), ratio * (await rmseOf(parts, without)), 'RMSE');
}

const partition = (rows, isTesting) => ({
  training: rows.filter((row) => !isTesting(row)),
  testing: rows.filter(isTesting),
});

const [USERS, ITEMS] = [150, 60];
const sign = (id) => (id % 2 ? 1 : -1);

/** Even users like even items and odd users odd ones, and people mostly touch what they like. */
const TASTES = (() => {
  const { uniform, normal } = random();
  return grid(USERS, ITEMS, (user, item) => {
    const match = sign(user) * sign(item);
    return uniform() < 0.35 + 0.15 * match && { rating: 3 + match + 0.3 * normal() };
  });
})();
const kinds = (count) => attributesOf(count, (id) => [`kind ${id % 2}`, `noise ${id % 7}`]);

for (const algorithm of ['auto', 'bayesian-mf', 'svd++']) {
  test(`${algorithm}: attributes predict for users with no ratings`, async () => {
    const parts = partition(TASTES, ({ user }) => user < 30);
    await assertHelps(parts, { algorithm }, { algorithm, userAttributes: kinds(USERS) }, 0.9);
  });

  test(`${algorithm}: a visitor with only attributes, or only clicks, gets a personal list`, async () => {
    const model = await train(TASTES, { algorithm, userAttributes: kinds(USERS) });
    for (const kind of [0, 1]) {
      const clicks = range(12).map((at) => ({ item: 2 * at + kind }));
      for (const visitor of [{ attributes: [`kind ${kind}`] }, clicks]) {
        assert.deepEqual(
          itemsOf(model.recommend(visitor, { count: 5 })).map((item) => item % 2),
          Array(5).fill(kind),
        );
      }
    }
  });
}

for (const algorithm of ['auto', 'bayesian-mf']) {
  test(`${algorithm}: attributes predict for items with no ratings`, async () => {
    const parts = partition(TASTES, ({ item }) => item < 10);
    await assertHelps(parts, { algorithm }, { algorithm, itemAttributes: kinds(ITEMS) }, 0.8);
  });
}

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

test('svd++: unrated interactions predict for users with few ratings', async () => {
  const { training, testing } = partition(TASTES, ({ user, item }) => user < 40 && item >= 2);
  const options = { algorithm: 'svd++' };
  const withClicks = await rmseOf({ training: [...training, ...unrated(testing)], testing }, options);
  assertBelow(withClicks, 0.9 * (await rmseOf({ training, testing }, options)));
});

/** Ratings on eight days for each user, over 300 days, with `effect(user, item, day)` on top of the tastes. */
function dated(effect) {
  const { uniform, normal, below } = random();
  return split(
    grid(80, 120, (user, item) => {
      const day = 37 * below(8) + (user % 37);
      const rating = 3 + sign(user) * sign(item) + effect(user, item, day) + 0.2 * normal();
      return uniform() < 0.8 && { rating, time: START + day * DAY };
    }),
  );
}

const STILL = {
  algorithm: 'time-svd++',
  factors: 4,
  bins: 1,
  drift: 'none',
  factorDrift: false,
  dayEffects: 'none',
};
const mood = (user, day) => sign(random(1000 * user + day).below(1000));
const trend = (day) => (day - 150) / 150;

for (const [name, effect, term, without] of [
  ["bins recover items' changing fortunes", (user, item, day) => sign(item >> 1) * trend(day), { bins: 10 }],
  [
    "linear drift recovers users' trends",
    (user, item, day) => sign(user >> 1) * trend(day),
    { drift: 'linear' },
  ],
  [
    'spline drift recovers a rise and fall that a line cannot',
    (user, item, day) => sign(user >> 1) * Math.cos(Math.PI * trend(day)),
    { drift: 'spline' },
    { drift: 'linear' },
  ],
  ["day effects recover a day's mood", (user, item, day) => 0.7 * mood(user, day), { dayEffects: 'bias' }],
  ...['linear', 'spline'].map((drift) => [
    `${drift} drift of the factors recovers changing tastes`,
    (user, item, day) => sign(user >> 1) * sign(item) * trend(day),
    { factorDrift: true },
    { drift },
  ]),
  [
    "day effects on the factors recover a day's taste",
    (user, item, day) => 0.7 * mood(user, day) * sign(item),
    { dayEffects: 'factors' },
    { dayEffects: 'bias' },
  ],
]) {
  test(`time-svd++: ${name}`, () =>
    assertHelps(dated(effect), { ...STILL, ...without }, { ...STILL, ...without, ...term }, 0.95));
}

for (const drift of ['linear', 'spline']) {
  test(`time-svd++: ${drift} drift does not run away outside the dates seen`, async () => {
    const { training } = dated((user, item, day) => sign(user >> 1) * trend(day));
    const model = await train(training, { algorithm: 'time-svd++', factors: 4, drift, scale: [-100, 100] });
    for (const user of range(10)) {
      const at = (time) => model.predict(user, 0, { time });
      const inside = range(300).map((day) => at(START + day * DAY));
      for (const outside of ['1900-01-01', '2500-01-01'].map(at)) {
        assert.ok(outside > Math.min(...inside) - 0.1 && outside < Math.max(...inside) + 0.1);
      }
    }
  });
}

test("time-svd++: a visitor's trend is found from their dated history", async () => {
  const rows = [...dated((user, item, day) => sign(user >> 1) * trend(day)).training];
  const model = await train(rows, { algorithm: 'time-svd++', factors: 4, scale: [-100, 100] });
  for (const user of range(8)) {
    const [early, late] = [30, 270].map((day) =>
      model.predict(historyOf(rows, user), 0, { time: START + day * DAY }),
    );
    // The planted change is 1.6.
    assertBelow(0.4, sign(user >> 1) * (late - early));
  }
});

const CLEAN = planted({ users: 120, items: 60 });

for (const method of METHODS.filter(({ algorithm }) =>
  ['mf', 'biased-mf', 'bayesian-mf'].includes(algorithm),
)) {
  test(`${nameOf(method)}: down-weighting noisy rows helps`, async () => {
    const options = withOffered(method, { factors: 4, regularization: 0.03 });
    const { normal } = random();
    const { training, testing } = split(CLEAN.rows);
    const noisy = [...training].map((row, at) =>
      at % 3 ? row : { ...row, rating: row.rating + 2 * normal(), weight: 0.05 },
    );
    const unweighted = noisy.map((row) => ({ ...row, weight: undefined }));
    assertBelow(
      await rmseOf({ training: noisy, testing }, options),
      0.9 * (await rmseOf({ training: unweighted, testing }, options)),
    );
  });
}

for (const solver of ['sgd', 'als']) {
  test(`biased-mf, ${solver}: Huber loss lessens the shift from fake profiles`, async () => {
    const { uniform } = random();
    const averages = range(60).map((item) => mean(range(120).map((user) => CLEAN.truth(user, item))));
    const target = averages.indexOf(Math.min(...averages));
    // Each fake gives the target the top rating, and hides behind average ratings of other items.
    const fakes = grid(
      8,
      60,
      (user, item) =>
        (item === target || uniform() < 0.4) && {
          user: `fake ${user}`,
          rating: item === target ? 6 : averages[item],
        },
    );
    const shift = async (loss) => {
      const [honest, attacked] = await Promise.all(
        [CLEAN.rows, [...CLEAN.rows, ...fakes]].map((rows) =>
          train(rows, { algorithm: 'biased-mf', solver, loss }),
        ),
      );
      return rms(range(120).map((user) => attacked.predict(user, target) - honest.predict(user, target)));
    };
    assertBelow(await shift('huber'), 0.7 * (await shift('squared')));
  });
}
