// hebbian and funk against a plain statement of them.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { train } from 'latentrec';
import { assertNear } from '../support/assertions.js';
import { historyOf, itemsOf, range, sum } from '../support/data.js';
import { DISJOINT, ROWS } from '../support/reference.js';
import { termsOf } from '../support/saved.js';

for (const algorithm of ['hebbian', 'funk']) {
  const links = {
    none: (score) => score,
    linear: (score) => Math.min(Math.max(score, 1), 5),
    sigmoid: (score) => 1 + 4 / (1 + Math.exp(3 - score)),
  };
  for (const [clip, link] of Object.entries(links)) {
    test(`${algorithm}, clip: ${clip}: each feature is fitted to what the earlier ones leave`, async () => {
      const [rate, decay, epochs] = [0.05, algorithm === 'funk' ? 0.1 : undefined, 40];
      const options = { algorithm, clip, factors: 3, epochs, regularization: decay };
      const start = termsOf(await train(DISJOINT, { ...options, learningRate: 1e-30 }));
      const trained = termsOf(await train(DISJOINT, { ...options, learningRate: rate }));
      for (const { user: id, rating, weight } of DISJOINT) {
        let cached = start.mean + start.users[id].bias + start.items[id].bias;
        for (const feature of range(3)) {
          let [p, q] = [start.users[id].factors[feature], start.items[id].factors[feature]];
          for (let epoch = 0; epoch < epochs; epoch++) {
            const error = weight * (rating - link(cached + p * q));
            [p, q] = [p + rate * (error * q - (decay ?? 0) * p), q + rate * (error * p - (decay ?? 0) * q)];
          }
          assertNear([trained.users[id].factors[feature], trained.items[id].factors[feature]], [p, q], 1e-3);
          cached += p * q;
        }
      }
    });
  }

  test(`${algorithm}: recommends D, A, C from the five-user table`, async () => {
    const table = {
      0: { A: 4, B: 5, C: 2, D: 4, F: 5 },
      1: { A: 2, C: 3, D: 4, E: 3 },
      2: { A: 1, B: 4, D: 5, E: 3, F: 4 },
      3: { B: 5, E: 2, F: 4 },
      4: { B: 3, C: 1, D: 3, F: 3 },
    };
    assert.deepEqual(itemsOf((await train(table, { algorithm })).recommend(3)), ['D', 'A', 'C']);
  });
}

test("funk: starts from items' means and users' offsets, blended with 25 average ratings", async () => {
  const terms = termsOf(await train(ROWS, { algorithm: 'funk', epochs: 1, regularization: 0.02 }));
  const blended = (rows, base) =>
    sum(rows.map((row) => row.rating - terms.mean - base(row))) / (rows.length + 25);
  terms.items.forEach(({ bias }, id) =>
    assertNear(
      bias,
      blended(
        ROWS.filter(({ item }) => item === id),
        () => 0,
      ),
    ),
  );
  terms.users.forEach(({ bias }, id) =>
    assertNear(
      bias,
      blended(historyOf(ROWS, id), ({ item }) => terms.items[item].bias),
    ),
  );
});
