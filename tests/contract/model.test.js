// What every model says about itself, and disposing of it.

import assert from 'node:assert/strict';
import { before, test } from 'node:test';
import { train } from 'latentrec';
import { assertNear, assertSound } from '../support/assertions.js';
import { dot, itemsOf } from '../support/data.js';
import { ROWS, USER, VISITOR } from '../support/people.js';
import { describeEach, hasFactors, predicts, VARIANTS } from '../support/variants.js';

describeEach(VARIANTS, (options) => {
  let model;
  before(async () => (model = await train(ROWS, options)));

  test('says what it holds', () => {
    assert.equal(model.algorithm, options.algorithm);
    assert.equal(model.predictsRatings, predicts(options));
    assert.deepEqual({ ...model.options, ...options }, model.options);
    assert.deepEqual(model.users, [...new Set(ROWS.map(({ user }) => user))].sort());
    assert.deepEqual(model.items, [...new Set(itemsOf(ROWS))].sort());
    assert.deepEqual([model.hasUser(USER), model.hasUser('film-1')], [true, false]);
    assert.deepEqual([model.hasItem('film-1'), model.hasItem(USER)], [true, false]);
    assertSound(model, [1, 5]);
  });

  if (hasFactors(options)) {
    test('returns copies of the vectors that rank', () => {
      // Biases cancel in the difference between two people's preferences for two items.
      const contrast = (score) =>
        score(USER, 'film-3') - score(USER, 'film-4') - score(VISITOR, 'film-3') + score(VISITOR, 'film-4');
      model.userFactors(USER).fill(9);
      model.itemFactors('film-3').fill(9);
      const product = (who, item) => dot(model.userFactors(who), model.itemFactors(item));
      if (model.algorithm !== 'auto') {
        assertNear(
          contrast(product),
          contrast((who, item) => model.explain(who, item).score),
        );
        return;
      }
      // In a blend they give one signal, which rises with their product.
      const taste = (item) =>
        model.explain(USER, item).signals.find(({ signal }) => signal === 'similar taste').contribution;
      assert.deepEqual(
        model.items.toSorted((a, b) => product(USER, a) - product(USER, b)),
        model.items.toSorted((a, b) => taste(a) - taste(b)),
      );
    });
  }

  test('can be disposed twice, and then says so from every method', async () => {
    const spent = await train(ROWS.slice(0, 30), options);
    spent.dispose();
    spent[Symbol.dispose]();
    const members = Object.getOwnPropertyNames(Object.getPrototypeOf(spent));
    for (const name of members.filter((name) => !['constructor', 'dispose'].includes(name))) {
      await assert.rejects(async () => spent[name]([], 'film-1'), /disposed/, name);
    }
  });
});
