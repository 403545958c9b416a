import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { split, train } from 'latentrec';
import { assertNear } from '../support/assertions.js';
import { groupBy, historyOf, planted, rowsOf } from '../support/data.js';

const ROWS = planted({ appeal: 1 }).rows.map((row, at) => ({
  ...row,
  time: new Date(row.time),
  weight: 1 + (at % 2),
}));

describe('split', () => {
  for (const by of ['random', 'time', 'user']) {
    test(`by ${by} puts each row, unchanged, in one part`, () => {
      const { training, testing } = split(ROWS, { by, holdout: 0.3 });
      assert.deepEqual(
        [...training, ...testing].sort((a, b) => a.user - b.user || a.item - b.item),
        ROWS,
      );
      assert.deepEqual([training.length, testing.length], [[...training].length, [...testing].length]);
      assertNear(testing.length, 0.3 * ROWS.length, by === 'user' ? 15 : 0.5);
    });
  }

  test('holds out a fifth by default, chosen by the seed', () => {
    const held = (options) => [...split(ROWS, options).testing];
    assert.equal(held().length, Math.round(ROWS.length / 5));
    assert.deepEqual(held(), held());
    for (const by of ['random', 'user']) assert.notDeepEqual(held({ by, seed: 1 }), held({ by, seed: 2 }));
  });

  test('by time holds out the latest rows', () => {
    const [earlier, later] = Object.values(split(ROWS, { by: 'time' })).map((part) =>
      [...part].map(({ time }) => time),
    );
    assert.ok(Math.max(...earlier) <= Math.min(...later));
  });

  test("by user holds out that share of each user's rows, and leaves each user some", () => {
    const { training, testing } = split([...ROWS, { user: 'once', item: 0 }], { by: 'user', holdout: 0.25 });
    for (const [user, rows] of groupBy(ROWS, 'user'))
      assertNear(historyOf([...testing], user).length, rows.length / 4, 0.5);
    assert.equal(historyOf([...training], 'once').length, 1);
  });

  test('a model trained on one part knows nothing of the other', async () => {
    const { training, testing } = split(rowsOf(['a', 'x'], ['b', 'y']));
    const [[held], model] = [[...testing], await train(training)];
    assert.ok(!model.hasUser(held.user) && !model.hasItem(held.item));
  });
});
