// baseline and popular against a plain statement of them.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { train } from 'latentrec';
import { assertNear } from '../support/assertions.js';
import { range, sum, unrated } from '../support/data.js';
import { ROWS, scoreOf, SIDES } from '../support/reference.js';
import { termsOf } from '../support/saved.js';

test("baseline: each bias is its row's mean residual, blended with zeros", async () => {
  const regularization = { users: 3, items: 7 };
  const terms = termsOf(await train(ROWS, { algorithm: 'baseline', epochs: 100, regularization }));
  for (const [own, field] of SIDES) {
    terms[own].forEach(({ bias }, id) => {
      const errors = ROWS.filter((row) => row[field] === id).map((row) => row.rating - scoreOf(terms, row));
      assertNear(sum(errors), regularization[own] * bias, 1e-3);
    });
  }
});

test('popular: the score is the number of people, and ties go by id', async () => {
  const model = await train([...ROWS, ...unrated(ROWS.slice(0, 30))], { algorithm: 'popular' });
  const counts = range(18).map((item) => ({ item, score: ROWS.filter((row) => row.item === item).length }));
  assert.deepEqual(
    model.recommend([], { count: 18 }),
    counts.sort((a, b) => b.score - a.score),
  );
});
