// Each time term of time-svd++ recovers the effect that it is for.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { load, split, train } from 'latentrec';
import { assertBelow, assertNear } from '../support/assertions.js';
import { DAY, grid, historyOf, mean, random, range, stars, START } from '../support/data.js';
import { assertHelps, sign } from '../support/held-out.js';
import { ROWS } from '../support/reference.js';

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

test("time-svd++: linear drift goes as the 0.4th power of the days from the user's mean date", async () => {
  const model = await train(ROWS, { algorithm: 'time-svd++', bins: 1, dayEffects: 'none' });
  const times = historyOf(ROWS, 2)
    .map(({ time }) => time)
    .sort();
  const deviations = times
    .map((time) => (time - mean(times)) / DAY)
    .map((days) => Math.sign(days) * Math.abs(days) ** 0.4);
  const scores = times.map((time) => model.explain(2, 0, { time }).score);
  const shape = (values) => values.map((value) => (value - values[0]) / (values.at(-1) - values[0]));
  assertNear(shape(scores), shape(deviations), 0.01);
});

test('time-svd++: a dated rating of next to no weight leaves a model that reopens', async () => {
  const model = await train(stars({ users: 20, items: 12, density: 0.7 }), { algorithm: 'time-svd++' });
  const history = [
    { item: 'film-1', rating: 5, time: '2020-03-01' },
    { item: 'film-2', rating: 1, time: '2020-09-01', weight: 1e-9 },
  ];
  model.update(history.map((entry) => ({ user: 'new', ...entry })));
  const reopened = await load(model.save({ users: true }));
  assert.deepEqual(reopened.recommend('new'), model.recommend(history));
});
