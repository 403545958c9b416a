// What every model promises about a file saved with users: false.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { algorithms, fromFactors, load, train } from 'latentrec';
import { assertRanked, assertSameModel } from '../support/assertions.js';
import { ROWS, trainedOnce } from '../support/changes.js';
import { range } from '../support/data.js';
import { FIXTURES } from '../support/fixtures.js';
import { parseSaved } from '../support/saved.js';
import { DEFAULTS, describeEach, METHODS } from '../support/variants.js';

const publish = (model, options) => Buffer.from(model.save({ users: false, ...options }));
const buyers = (item, count, first = 0) =>
  range(count).map((at) => ({ user: `person-${first + at}`, item, rating: 5 }));
const newcomer = (at) =>
  ['arrival', `film-${at}`, `film-${at + 11}`].map((item) => ({
    user: `new-${at}`,
    item,
    rating: 1 + (at % 5),
  }));
const taking = (option) => DEFAULTS.filter(({ algorithm }) => option in algorithms[algorithm].options);

describeEach(METHODS, (options) => {
  const { original, copy } = trainedOnce(options);

  test('leaves out an item with too few users, id and all', async () => {
    const often = range(9).flatMap(() => buyers('/orders/ann-1042', 1));
    const model = await train([...ROWS, ...often, ...buyers('four', 4), ...buyers('five', 5)], options);
    const bytes = publish(model);
    assert.ok(!bytes.includes('ann-1042') && !bytes.includes('four'));
    const shipped = await load(bytes);
    assert.deepEqual(shipped.items, [...original().items, 'five']);
    assertRanked(shipped.recommend(['five'], { count: Infinity }));
    assert.ok((await load(publish(model, { minUsers: 4 }))).hasItem('four'));
    assert.ok(!(await load(publish(shipped, { minUsers: 6 }))).hasItem('five'));
    assertSameModel(publish(shipped), bytes);
  });

  test('publishes updates only in steps of five people, with the ids sorted', async () => {
    let model = await copy();
    const files = [publish(model)];
    for (const at of range(11)) {
      model.update(newcomer(at));
      files.push(publish(model));
      model = await copy(model);
    }
    assert.deepEqual(
      range(11).filter((at) => !files[at].equals(files[at + 1])),
      [4, 9],
    );
    assert.deepEqual((await load(files[5])).items, ['arrival', ...original().items]);
  });

  test("shows nothing of one stored user's update, removal or departure", async () => {
    const model = await copy();
    model.update(range(6).flatMap(newcomer).concat(buyers('arrival', 2)));
    const before = publish(model);
    const user = 'person-20';
    const [{ item }] = model.recommend(user);
    for (const change of [
      () => model.update([item, 'arrival', 'secret'].map((item) => ({ user, item, rating: 1 }))),
      () => model.update([{ user: 'person-0', item: model.recommend('person-0')[0].item, rating: 5 }]),
      () => model.remove(ROWS.filter((row) => row.user === user).slice(0, 3)),
      () => model.forget(user),
      () => model.forget('person-21'),
    ]) {
      change();
      assertSameModel(publish(model), before);
    }
  });

  test('withdraws a whole step when one of its people is forgotten, until five more come', async () => {
    const model = await copy();
    const add = (from, count) => range(count).forEach((at) => model.update(newcomer(from + at)));
    add(0, 5);
    const first = publish(model);
    add(5, 7);
    model.forget('new-6');
    add(12, 4);
    assertSameModel(publish(model), first);
    add(16, 1);
    const without = await copy();
    without.update(range(17).flatMap((at) => (at === 6 ? [] : newcomer(at))));
    assertSameModel(publish(model), publish(without));
  });

  test('applies the rule to a model that was published, loaded and updated', async () => {
    const bytes = publish(original());
    const model = await load(bytes);
    model.update(range(4).flatMap(newcomer));
    assertSameModel(publish(model), bytes);
    model.update(newcomer(4));
    assert.ok((await load(publish(model))).hasItem('arrival'));
  });

  test('refuses a toy table, and names minUsers: 1', async () => {
    const model = await train({ ann: { Alien: 5, Up: 2 }, bob: { Alien: 4, Dune: 5 } }, options);
    assert.throws(() => publish(model), /fewer than 5 users.*100%.*made-up or public data.*minUsers: 1/);
    const history = [{ item: 'Up', rating: 5 }];
    assert.deepEqual(
      (await load(publish(model, { minUsers: 1 }))).recommend(history),
      model.recommend(history),
    );
  });
});

describeEach(taking('userAttributes'), (options) => {
  test('publishes a user attribute only if five holders have rows', async () => {
    const holders = (name, ids) => ids.map((id) => [id, [name]]);
    const userAttributes = new Map([
      ...holders(
        'adult',
        range(5).map((at) => `person-${at}`),
      ),
      ...holders('astronaut', ['person-10', 'person-11', 'person-12', 'person-13', 'idle-1', 'idle-2']),
    ]);
    const model = await train(ROWS, { ...options, userAttributes });
    model.update([], { userAttributes: { 'person-14': ['astronaut'] } });
    const bytes = publish(model);
    assert.ok(!bytes.includes('astronaut'));
    const shipped = await load(bytes);
    assert.deepEqual(shipped.recommend({ attributes: ['astronaut'] }), shipped.recommend([]));
    assert.deepEqual(
      shipped.recommend({ attributes: ['adult'] }),
      model.recommend({ attributes: ['adult'] }),
    );
    assert.notDeepEqual(shipped.recommend({ attributes: ['adult'] }), shipped.recommend([]));
  });
});

describeEach(taking('itemAttributes'), (options) => {
  test('keeps a rare item that is described, as if nobody had touched it', async () => {
    const itemAttributes = Object.fromEntries(range(40).map((at) => [`film-${at}`, [`genre-${at % 4}`]]));
    Object.assign(itemAttributes, {
      rare: ['genre-1', 'odd'],
      untouched: ['genre-1', 'odd'],
      bare: ['genre-1'],
    });
    const model = await train([...ROWS, ...buyers('rare', 2)], { ...options, itemAttributes });
    const shipped = await load(publish(model));
    assert.deepEqual(shipped.itemFactors('rare'), shipped.itemFactors('untouched'));
    for (const history of [[], [{ item: 'film-1', rating: 5 }]]) {
      const answers = (item) => [shipped.explain(history, item).score, shipped.predict(history, item)];
      assert.deepEqual(answers('rare'), answers('untouched'));
      // What was learned for the tag 'odd' was learned from the rare item alone.
      assert.equal(shipped.predict(history, 'rare'), shipped.predict(history, 'bare'));
    }
    assert.ok(!publish(model).includes('genre-'));
  });
});

test('publishes every imported item, in sorted order, and no added one that is rare', async () => {
  const model = await fromFactors({
    items: ['c', 'a', 'b'].map((id, at) => ({ id, factors: [1, at] })),
    objective: { algorithm: 'mf', regularization: 0.1 },
  });
  model.update(
    range(5)
      .flatMap((user) => ['a', `own-${user}`].map((item) => ({ user, item, rating: 3 })))
      .slice(0, -1),
  );
  model.update(range(5).map((user) => ({ user, item: 'b', rating: 3 })));
  const shipped = await load(publish(model));
  assert.deepEqual(shipped.items, ['a', 'b', 'c']);
  assert.deepEqual(shipped.itemFactors('c'), model.itemFactors('c'));
});

test('applies the rule to a file of format 1', async () => {
  for (const name of ['auto', 'auto-shipped']) {
    const model = await load(readFileSync(new URL(`updated/${name}.bin`, FIXTURES)));
    const { header, arrays } = parseSaved(publish(model));
    assert.ok(model.hasItem('premiere') && !header.items.includes('premiere'));
    assert.ok(arrays.itemCounts.every((count) => count >= 5 || count === 0));
  }
});

test('checks minUsers', async () => {
  const model = await train(ROWS, { algorithm: 'popular' });
  for (const minUsers of [0, 2.5, '5', null])
    assert.throws(() => publish(model, { minUsers }), /minUsers is/);
  assert.throws(() => model.save({ users: true, minUsers: 5 }), /minUsers goes with users: false/);
});
