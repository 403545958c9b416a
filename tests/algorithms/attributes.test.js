// Attributes of users and items predict where ratings are missing.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { train } from 'latentrec';
import { attributesOf, itemsOf, range } from '../support/data.js';
import { assertHelps, ITEMS, partition, TASTES, USERS } from '../support/held-out.js';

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
