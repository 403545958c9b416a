// fm against the equation of a factorization machine, and what its features gain.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { train } from 'latentrec';
import { Matrix, solve } from 'ml-matrix';
import { assertNear } from '../support/assertions.js';
import { attributesOf, DAY, dot, grid, random, range, START, sum } from '../support/data.js';
import { assertHelps, ITEMS, partition, sign, TASTES, USERS } from '../support/held-out.js';
import { termsOf } from '../support/saved.js';

const everyFifth = (_, at) => at % 5 === 0;

// Over ten days, fashion swings from the odd items to the even ones.
const { below } = random(3);
const FASHIONS = TASTES.map((row) => {
  const day = below(10);
  return { ...row, rating: row.rating + 0.15 * (day - 4.5) * sign(row.item), time: START + day * DAY };
});

test('fm: a score is the sum over features, and over their pairs with the item', async () => {
  const factors = 3;
  const userAttributes = attributesOf(USERS, (user) => [`kind ${user % 2}`]);
  const model = await train(FASHIONS, { algorithm: 'fm', factors, userAttributes });
  const { mean, items, array } = termsOf(model);
  const rowOf = (name, row = 0) => array(name).slice(row * (factors + 1), (row + 1) * (factors + 1));
  const touched = range(30).map((half) => 2 * half);
  // Each is its value, and its vector followed by its bias.
  const features = [
    [1, rowOf('users.ridge.centre')],
    [Math.log(touched.length), rowOf('users.ridge.slope')],
    [1, rowOf('users.ridge.attributeWeights', 0)],
    ...touched.map((item) => [1 / Math.sqrt(touched.length), rowOf('items.implicitFactors', item)]),
  ];
  const visitor = { history: touched.map((item) => ({ item })), attributes: ['kind 0'] };
  const byPeriod = Matrix.from1DArray(ITEMS, 10, array('calendar.binBiases'));
  items.forEach(({ factors: vector, bias }, item) => {
    const parts = features.map(([value, own]) => value * dot(own, [...vector, 1]));
    assertNear(
      model.explain(visitor, item, { time: START + 2 * DAY }).score,
      mean + bias + sum(parts) + byPeriod.get(item, 2),
    );
  });
  // A period is one more feature, so its effects are linear in the items' vectors.
  const inputs = new Matrix(items.map(({ factors }) => [...factors, 1]));
  assertNear(inputs.mmul(solve(inputs, byPeriod, true)).to2DArray(), byPeriod.to2DArray(), 0.02);
});

test('fm: the date helps where fashions change', () =>
  assertHelps(partition(FASHIONS, everyFifth), { algorithm: 'fm', bins: 1 }, { algorithm: 'fm' }, 0.75));

test('fm: a period in which only two people rated has no effect', async () => {
  const late = FASHIONS.map((row) => (row.user < 2 ? { ...row, time: START + 10 * DAY } : row));
  const effects = Matrix.from1DArray(
    ITEMS,
    11,
    termsOf(await train(late, { algorithm: 'fm' })).array('calendar.binBiases'),
  );
  assert.deepEqual(
    [9, 10].map((period) => effects.getColumn(period).some(Boolean)),
    [true, false],
  );
});

test('fm: a rarely touched item can tell a taste, where bayesian-mf sees only the leading directions', async () => {
  const { uniform, normal } = random();
  // Each user touches one of 300 markers, which gives away their taste, and rates a few films.
  const rows = grid(
    3000,
    40,
    (user, item) => uniform() < 0.06 && { rating: 3 + sign(user) * sign(item) + 0.3 * normal() },
  );
  const markers = range(3000).map((user) => ({ user, item: `marker ${user % 300}` }));
  const { training, testing } = partition(rows, ({ user }) => user < 300);
  await assertHelps(
    { training: [...training, ...markers], testing },
    { algorithm: 'bayesian-mf', epochs: 30 },
    { algorithm: 'fm', epochs: 30 },
    0.9,
  );
});
