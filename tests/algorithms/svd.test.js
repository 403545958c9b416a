// The truncated SVD against a dense decomposition.

import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { train } from 'latentrec';
import { Matrix, SingularValueDecomposition } from 'ml-matrix';
import { assertNear } from '../support/assertions.js';
import { dot, grid, historyOf, mean, planted, range } from '../support/data.js';

const RANK = 4;

for (const [users, items] of [
  [70, 45],
  [45, 70],
]) {
  // One more user and item are planted than are trained on.
  const all = planted({ users: users + 1, items: items + 1 }).rows;
  const rows = all.filter(({ user, item }) => user < users && item < items);
  const newUser = historyOf(all, users).filter(({ item }) => item < items);
  const newItem = all.filter(({ user, item }) => user < users && item === items);
  const known = [...rows, ...newUser, ...newItem];
  const meanOf = (some) => mean(some.map(({ rating }) => rating));
  const userMeans = range(users + 1).map((user) => meanOf(historyOf([...rows, ...newUser], user)));
  const itemMeans = range(items + 1).map((id) =>
    meanOf([...rows, ...newItem].filter(({ item }) => item === id)),
  );

  for (const fill of ['mean', 'zero']) {
    describe(`${users} × ${items}, fill: ${fill}`, () => {
      const offset = (user) => (fill === 'mean' ? userMeans[user] : 0);
      const filled = range(users + 1).map((user) =>
        itemMeans.map((itemMean) => (fill === 'mean' ? itemMean : 0) - offset(user)),
      );
      for (const { user, item, rating } of known) filled[user][item] = rating - offset(user);
      const dense = new SingularValueDecomposition(new Matrix(filled).subMatrix(0, users - 1, 0, items - 1), {
        autoTranspose: true,
      });
      const [U, V] = [dense.leftSingularVectors, dense.rightSingularVectors].map((vectors) =>
        vectors.subMatrixColumn(range(RANK)),
      );
      const projected = (basis, values) =>
        basis.mmul(basis.transpose().mmul(Matrix.columnVector(values.slice(0, basis.rows)))).to1DArray();
      const rowOf = (user) => projected(V, filled[user]).map((value) => value + offset(user));

      const fit = () => train(rows, { algorithm: 'svd', fill, factors: RANK, epochs: 40, scale: [-20, 20] });
      const scores = (model, who) => range(items).map((item) => model.explain(who, item).score);

      test('has the largest singular values and their reconstruction', async () => {
        const model = await fit();
        assertNear(model.singularValues, dense.diagonal.slice(0, RANK), 1e-3);
        for (const user of range(users)) assertNear(scores(model, user), rowOf(user), 5e-3);
      });

      test('folds a user in through V', async () =>
        assertNear(scores(await fit(), newUser), rowOf(users), 5e-3));

      test("a contribution is the projection of that rating's distance from the filling", async () => {
        for (const { item, contribution } of (await fit()).explain(newUser, 0).because) {
          const distance =
            newUser.find((row) => row.item === item).rating - (fill === 'mean' ? itemMeans[item] : 0);
          assertNear(contribution, distance * dot(V.getRow(item), V.getRow(0)), 5e-3);
        }
      });

      test('folds an item in through U', async () => {
        const model = await fit();
        const stored = range(users).map((user) => model.userFactors(user));
        model.update(newItem);
        // In PureSVD, a user of an added item counts for the share of all rows that training saw.
        const share = fill === 'zero' ? rows.length / (rows.length + newItem.length) : 1;
        const expected = projected(
          U,
          filled.map((row) => share * row[items]),
        );
        assertNear(
          stored.map((factors) => dot(factors, model.itemFactors(items))),
          expected,
          5e-3,
        );
      });
    });
  }
}

test('drops singular values of zero', async () => {
  const rows = grid(12, 9, (user, item) => ({ rating: (user + 1) * (item + 1) + (user % 2) * (item % 3) }));
  const model = await train(rows, { algorithm: 'svd', fill: 'zero', factors: 6 });
  assert.deepEqual([model.singularValues.length, model.itemFactors(0).length], [2, 2]);
});
