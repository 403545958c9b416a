// nmf and rsnmf against a plain statement of them.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { train } from 'latentrec';
import { Matrix } from 'ml-matrix';
import { assertBelow, assertNear } from '../support/assertions.js';
import { dot, mean, range } from '../support/data.js';
import {
  combine,
  consecutive,
  POSITIVE,
  ROWS,
  scaled,
  scoreOf,
  SIDES,
  sumVectors,
  vectors,
} from '../support/reference.js';
import { termsOf } from '../support/saved.js';

test("nmf: an epoch is Lee and Seung's update of the items, then of the users", async () => {
  const [before, after] = await consecutive(POSITIVE, { algorithm: 'nmf', factors: 3 });
  const table = Matrix.zeros(25, 18);
  for (const { user, item, rating } of POSITIVE) table.set(user, item, rating);
  const updated = (own, values, other) =>
    Matrix.mul(own, values.mmul(other)).div(own.mmul(other.transpose().mmul(other)));
  const [users, items] = [before.users, before.items].map((side) => new Matrix(vectors(side)));
  const newItems = updated(items, table.transpose(), users);
  assertNear(vectors(after.items), newItems.to2DArray());
  assertNear(vectors(after.users), updated(users, table, newItems).to2DArray());
});

test('rsnmf: an epoch is the multiplicative update of the items, then of the users', async () => {
  const regularization = { users: 0.05, items: 0.1 };
  const [before, after] = await consecutive(POSITIVE, { algorithm: 'rsnmf', factors: 3, regularization });
  for (const [own, field, other, otherField] of SIDES) {
    const known = own === 'users' ? { ...before, items: after.items } : before;
    before[own].forEach(({ factors }, id) => {
      const rows = POSITIVE.filter((row) => row[field] === id);
      const total = (valueOf) =>
        sumVectors(rows.map((row) => scaled(valueOf(row), known[other][row[otherField]].factors)));
      const [wanted, fitted] = [total(({ rating }) => rating), total((row) => scoreOf(known, row))];
      assertNear(
        after[own][id].factors,
        factors.map((p, f) => (p * wanted[f]) / (fitted[f] + regularization[own] * rows.length * p)),
      );
    });
  }
});

test('rsnmf: converges without regularization', async () => {
  const options = { algorithm: 'rsnmf', factors: 3, regularization: 0 };
  const [even, odd] = (await consecutive(POSITIVE, options, 100)).map((terms) =>
    mean(POSITIVE.map((row) => scoreOf(terms, row) - row.rating)),
  );
  assertNear(even, 0, 0.02);
  assertNear(odd, even, 0.001);
});

for (const algorithm of ['nmf', 'rsnmf']) {
  test(`${algorithm}: no factor is negative, on a scale below zero and in fold-in too`, async () => {
    const rows = ROWS.map((row) => ({ ...row, rating: 3 * (row.rating - 3) }));
    const model = await train(rows, { algorithm });
    model.update(
      rows.slice(0, 60).flatMap((row) => [
        { ...row, user: `new ${row.user}` },
        { ...row, item: `new ${row.item}` },
      ]),
    );
    const { users, items } = termsOf(model);
    const values = [
      ...vectors(users),
      ...vectors(items),
      ...range(18).map((item) => [...model.userFactors([{ item, rating: -50 }])]),
    ].flat();
    assert.ok(Math.min(...values) >= 0 && Math.max(...values) > 0);
  });
}

test('rsnmf: a visitor is the best fit among non-negative vectors', async () => {
  const model = await train(POSITIVE, { algorithm: 'rsnmf', factors: 6, regularization: 0.01 });
  const history = range(8).map((item) => ({ item, rating: item % 2 ? 6 : 0 }));
  const p = [...model.userFactors(history)];
  const pulls = history.map(({ item, rating }) =>
    scaled(dot(p, model.itemFactors(item)) - rating, [...model.itemFactors(item)]),
  );
  const gradient = combine(1, sumVectors(pulls), 0.01 * history.length, p);
  assert.ok(p.includes(0), 'no constraint is active');
  p.forEach((value, f) => (value > 0 ? assertNear(gradient[f], 0, 1e-2) : assertBelow(-1e-2, gradient[f])));
});
