// What every model promises about remove and removeItem.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { evaluate, load, train } from 'latentrec';
import { assertSameModel, assertSound, bytesOf } from '../support/assertions.js';
import { answersTo, HISTORY, NEWS, ROWS, trainedOnce, USER } from '../support/changes.js';
import { itemsOf, range } from '../support/data.js';
import { describeEach, VARIANTS } from '../support/variants.js';

describeEach(VARIANTS, (options) => {
  const { original, copy } = trainedOnce(options);

  test("remove takes every row of a pair out of a stored user's history", async () => {
    const model = await copy();
    const [taken, ...rest] = HISTORY;
    model.update([taken]);
    model.remove([taken, { user: 'nobody', item: taken.item }, { user: USER, item: 'nothing' }]);
    for (const after of [model, await copy(model)])
      assert.deepEqual(
        after.recommend(USER, { count: Infinity }),
        after.recommend(rest, { count: Infinity }),
      );
    assert.deepEqual([model.users, model.items], [original().users, original().items]);
  });

  test('remove takes back what update learned, and an item that only those rows brought', async () => {
    const model = await copy();
    model.update(NEWS);
    model.remove(NEWS);
    assert.deepEqual(model.items, original().items);
    for (const who of [HISTORY, []])
      assert.deepEqual(
        model.recommend(who, { count: Infinity }),
        original().recommend(who, { count: Infinity }),
      );
  });

  test('a removed item is never returned again, nor saved', async () => {
    const model = await copy();
    model.update(NEWS);
    const gone = ['premiere', HISTORY.find(({ item }) => /-\d\d/.test(item)).item];
    const all = { count: Infinity };
    const running = model.recommendMany(['person-1'], all);
    assert.deepEqual(
      [...gone, ...gone].map((item) => model.removeItem(item)),
      [true, true, false, false],
    );
    const left = original().items.filter((item) => !gone.includes(item));
    assert.ok(itemsOf((await running)[0]).every((item) => model.hasItem(item) || gone.includes(item)));
    for (const after of [model, await copy(model), await load(model.save({ users: false }))]) {
      assert.deepEqual(after.items, left);
      for (const list of [
        after.recommend(HISTORY, { ...all, includeSeen: true, explore: 0.5 }),
        after.trending(all),
        [{ item: 'film-0' }, ...after.similarItems('film-0', all)],
      ])
        assert.deepEqual(itemsOf(list).sort(), left);
      assert.ok(!gone.some((item) => bytesOf(after).includes(item)));
    }
    assertSound(model, [1, 5]);
    assert.ok(itemsOf(model.explain(USER, 'film-0').because).every((item) => left.includes(item)));
    assert.deepEqual((await copy(model)).recommend(USER), model.recommend(USER));
    assert.ok((await evaluate(model, ROWS, { includeSeen: true, k: 100 })).coverage <= 1);
  });
});

test('removing many users and items renumbers the rest, and changes none of their answers', async () => {
  const model = await train(ROWS);
  const before = [answersTo(model, [USER, HISTORY]), bytesOf(model)];
  model.update(
    range(300).flatMap((at) => ['film-1', `own-${at}`].map((item) => ({ user: `guest-${at}`, item }))),
  );
  for (const at of range(300)) assert.ok(model.forget(`guest-${at}`));
  assert.deepEqual(answersTo(model, [USER, HISTORY]), before[0]);
  assertSameModel(model, before[1]);
});

test('the last item cannot be removed', async () => {
  const model = await train({ ann: { Alien: 5, Up: 2 } });
  model.removeItem('Up');
  assert.throws(() => model.removeItem('Alien'), /last item/);
  assert.deepEqual(model.items, ['Alien']);
});
