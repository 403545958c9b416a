// implicit-als against a plain statement of it.

import { test } from 'node:test';
import { train } from 'latentrec';
import { assertNear } from '../support/assertions.js';
import { dot, unrated } from '../support/data.js';
import { ridge, SIDES, WEIGHTED } from '../support/reference.js';
import { termsOf } from '../support/saved.js';

for (const [variant, confidenceOf] of [
  [{ confidence: 'linear' }, (weight) => 1 + 2 * weight],
  [{ confidence: 'log', epsilon: 0.5 }, (weight) => 1 + 2 * Math.log(1 + weight / 0.5)],
  [{ penalize: 'interactions' }, (weight) => 1 + 2 * weight],
]) {
  test(`implicit-als, ${JSON.stringify(variant)}: ends where every row solves its weighted least squares`, async () => {
    const plays = unrated(WEIGHTED);
    const regularization = { users: 0.3, items: 0.5 };
    const model = await train(plays, {
      algorithm: 'implicit-als',
      factors: 3,
      epochs: 300,
      alpha: 2,
      regularization,
      ...variant,
    });
    const terms = termsOf(model);
    for (const [own, field, other, otherField] of SIDES) {
      terms[own].forEach(({ factors }, id) => {
        const rows = plays.filter((row) => row[field] === id);
        const observations = terms[other].map(({ factors: inputs }, otherId) => {
          const row = rows.find((row) => row[otherField] === otherId);
          return { inputs, target: row ? 1 : 0, weight: row ? confidenceOf(row.weight) : 1 };
        });
        const penalties = Array(3).fill(regularization[own] * (variant.penalize ? rows.length : 1));
        const expected = ridge(observations, penalties);
        assertNear(factors, expected, 5e-3);
        if (own === 'items') return;
        assertNear(model.userFactors(rows), expected);
        // A contribution is the score with that item as the only target.
        for (const { item, contribution } of model.explain(rows, 0).because) {
          const alone = observations.map((each, id) => ({ ...each, target: Number(id === item) }));
          assertNear(contribution, dot(ridge(alone, penalties), terms.items[0].factors));
        }
      });
    }
  });
}
