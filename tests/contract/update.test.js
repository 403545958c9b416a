// What every model promises about update.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { train } from 'latentrec';
import {
  assertAlike,
  assertBelow,
  assertNear,
  assertSameModel,
  assertSound,
  bytesOf,
} from '../support/assertions.js';
import { answersTo, HISTORY, NEWS, ROWS, trainedOnce, USER } from '../support/changes.js';
import { describeEach, hasFactors, predicts, VARIANTS } from '../support/variants.js';
import { attributesOf, camps, itemsOf, planted, range, rms } from '../support/data.js';

describeEach(VARIANTS, (options) => {
  const { original, copy } = trainedOnce(options);

  test('takes updates alike whether or not it is saved between them', async () => {
    const kept = await train(ROWS, options);
    let reloaded = await copy();
    for (const row of NEWS) {
      kept.update([row]);
      reloaded.update([row]);
      reloaded = await copy(reloaded);
    }
    assertSameModel(reloaded, kept);
    assert.deepEqual(answersTo(reloaded, [USER, 'newcomer']), answersTo(kept, [USER, 'newcomer']));
  });

  test('update folds a new user in as the same history would be', async () => {
    const model = await copy();
    const others = model.userFactors('person-1');
    model.update(HISTORY.map((row) => ({ ...row, user: 'twin' })));
    assert.deepEqual(model.users, [...original().users, 'twin']);
    assert.deepEqual(model.recommend('twin'), model.recommend(HISTORY));
    assert.deepEqual(model.userFactors('person-1'), others);
  });

  test("update adds to a stored user's history, and replaces a rating", async () => {
    const model = await copy();
    const [{ item }] = model.recommend(USER);
    const added = [
      { user: USER, item, rating: 1 },
      { ...HISTORY[0], rating: 6 - HISTORY[0].rating, time: '2022-01-01' },
    ];
    model.update(added);
    assert.ok(!itemsOf(model.recommend(USER, { count: Infinity })).includes(item));
    assert.deepEqual(model.recommend(USER), model.recommend([...HISTORY.slice(1), ...added]));
  });

  test('update adds an item that every method can use', async () => {
    const model = await copy();
    model.recommend(USER);
    model.update(NEWS);
    assert.deepEqual(model.items, [...original().items, 'premiere']);
    assert.deepEqual(itemsOf(model.recommend('person-1', { only: ['premiere'] })), ['premiere']);
    assert.deepEqual(model.recommend(USER, { only: ['premiere'] }), []);
    assert.equal(model.similarItems('premiere').length, 10);
    assertSound(model, [1, 5]);
  });

  test('a new item comes out alike from one update or from many', async () => {
    const remake = ROWS.filter(({ item }) => item === 'film-4').map((row) => ({ ...row, item: 'remake' }));
    const [atOnce, inTurn] = [await copy(), await copy()];
    atOnce.update(remake);
    for (const row of [...remake, ...remake, ...remake]) inTurn.update([row]);
    const [expected, found] = [atOnce, inTurn].map((model) => model.itemFactors('remake'));
    if (['auto', 'svd'].includes(options.algorithm)) assertNear(found, expected, 1e-6);
    else if (hasFactors(options)) assertAlike(found, expected, { cosine: 0.95, ratio: 1.25 });
    if (!hasFactors(options))
      assertNear(...[inTurn, atOnce].map((model) => model.explain([], 'remake').score), 0.05);
  });

  if (predicts(options)) {
    test('update predicts a new item from its ratings', async () => {
      const model = await copy();
      const copied = ROWS.filter(({ item }) => item === 'film-4');
      model.update(copied.map((row) => ({ ...row, item: 'remake' })));
      assertBelow(
        rms(model.users.map((user) => model.predict(user, 'remake') - model.predict(user, 'film-4'))),
        0.5,
      );
    });
  }

  test('update is all or nothing', async () => {
    const model = await copy();
    assert.throws(
      () => model.update([...NEWS, { user: USER, item: 'film-1', rating: NaN }]),
      /Row 3.*rating/,
    );
    model.update([]);
    assert.ok(!model.hasUser('newcomer') && !model.hasItem('premiere'));
    assertSameModel(model, original());
  });
});

test('update refuses a rating outside a given scale', async () => {
  const model = await train(ROWS, { scale: [1, 5] });
  assert.throws(() => model.update([...NEWS, { user: 'a', item: 'b', rating: 6 }]), /Row 3.*6.*1 to 5/);
  assert.ok(!model.hasUser('newcomer'));
});

test('rows that wait behind a long history are taken in before the next read', async () => {
  const rows = range(900).map((at) => ({
    user: 'heavy',
    item: `film-${at % 40}`,
    rating: 1 + (at % 3),
    time: at,
  }));
  for (const algorithm of ['auto', 'time-svd++', 'popular']) {
    const [atOnce, inTurn] = [await train(ROWS, { algorithm }), await train(ROWS, { algorithm })];
    atOnce.update(rows);
    for (const row of rows) inTurn.update([row]);
    const list = (model) => model.recommend('heavy', { includeSeen: true });
    assert.deepEqual(list(inTurn), list(atOnce));
  }
});

test('update adds and replaces descriptions, all or nothing', async () => {
  const itemAttributes = attributesOf(24, (item) => [item % 2 === 0 ? 'even' : 'odd']);
  const userAttributes = attributesOf(40, (user) => [user % 2 === 0 ? 'even' : 'odd']);
  for (const algorithm of ['auto', 'bayesian-mf', 'fm']) {
    const options = { algorithm, itemAttributes: { ...itemAttributes, 50: ['odd'] }, userAttributes };
    const model = await train(camps(), options);
    const before = bytesOf(model);
    assert.throws(
      () => model.update([{ user: 99, item: 99 }], { itemAttributes: { 98: ['odd'], 97: 'odd' } }),
      /itemAttributes\["97"\]/,
    );
    assert.throws(() => model.update([], { tags: {} }), /no option "tags".*itemAttributes/);
    assertSameModel(model, before);
    model.update([], { itemAttributes: { 51: ['even', 'never seen'] } });
    model.update([], { itemAttributes: new Map([[51, ['odd']]]), userAttributes: { 60: ['odd', 'new'] } });
    assert.deepEqual([model.items.at(-1), model.users.at(-1)], [51, 60]);
    assert.equal(model.predict(1, 51), model.predict(1, 50));
    assert.deepEqual(model.recommend(60), model.recommend({ attributes: ['odd'] }));
  }
  const plain = await train(ROWS, { algorithm: 'mf' });
  assert.throws(() => plain.update([], { itemAttributes }), /"mf" has no option "itemAttributes"/);
});

test('tags that are used once add next to nothing to a file', async () => {
  const itemAttributes = attributesOf(40, (at) => range(250).map((tag) => `tag ${at} ${tag}`));
  const rows = planted().rows;
  for (const algorithm of ['auto', 'bayesian-mf', 'fm']) {
    const [plain, tagged] = [
      await train(rows, { algorithm }),
      await train(rows, { algorithm, itemAttributes }),
    ];
    const added = (users) => tagged.save({ users }).length - plain.save({ users }).length;
    assertBelow(added(true), 7 * 10_000, 'bytes with the users');
    assertBelow(added(false), 2000, 'published bytes');
  }
});
