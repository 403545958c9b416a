// What every model promises about similar items and users.

import assert from 'node:assert/strict';
import { before, test } from 'node:test';
import { train } from 'latentrec';
import { assertRanked } from '../support/assertions.js';
import { HISTORY, ROWS, USER } from '../support/people.js';
import { describeEach, VARIANTS } from '../support/variants.js';

const ALL = { count: Infinity };

describeEach(VARIANTS, (options) => {
  let model;
  before(async () => (model = await train(ROWS, options)));

  test('finds similar items and users, never the query itself', () => {
    for (const [method, query, field] of [
      ['similarItems', 'film-1', 'item'],
      ['similarUsers', USER, 'user'],
    ]) {
      const list = model[method](query, ALL);
      const ids = list.map((entry) => entry[field]);
      assertRanked(list);
      assert.deepEqual(
        ids.toSorted(),
        model[`${field}s`].filter((id) => id !== query),
      );
      assert.ok(list.every(({ score }) => Math.abs(score) <= 1));
      assert.deepEqual(model[method](query), list.slice(0, 10));
      assert.deepEqual(model[method](query, { count: 2, exclude: [ids[0]] }), list.slice(1, 3));
      const narrowed = { only: [query, ids[4], ids[2], ids[7]], filter: (id) => id !== ids[4] };
      assert.deepEqual(model[method](query, narrowed), [list[2], list[7]]);
    }
    assert.deepEqual(model.similarItems('unknown'), []);
    assert.equal(model.similarUsers(HISTORY, ALL).length, model.users.length);
  });
});
