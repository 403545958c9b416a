// What every model promises about update, forget, save and load.

import assert from 'node:assert/strict';
import { before, test } from 'node:test';
import { load, train } from 'latentrec';
import { assertBelow, assertNear, assertSameModel, assertSound, bytesOf } from './support/assertions.js';
import { historyOf, itemsOf, rms, START, stars } from './support/data.js';
import { parseSaved } from './support/saved.js';
import { describeEach, predicts, VARIANTS } from './support/variants.js';

const ROWS = stars();
const USER = 'person-13';
const HISTORY = historyOf(ROWS, USER);
const VISITORS = [[], HISTORY, [{ item: 'film-1', rating: 5 }, { item: 'film-2' }]];
const NEWS = [
  { user: 'newcomer', item: 'film-1', rating: 5, time: START },
  { user: 'newcomer', item: 'premiere', rating: 2 },
  { user: USER, item: 'premiere', rating: 4, weight: 2 },
];
const ALL = { count: Infinity, includeSeen: true };

const answersTo = (model, people) =>
  people.map((who) => [
    model.recommend(who),
    model.recommend(who, { ...ALL, novelty: 0.5, time: START }),
    model.explain(who, 'film-5'),
    model.similarItems('film-5'),
  ]);
const scoresOf = (model, who) => model.items.map((item) => model.explain(who, item).score);

describeEach(VARIANTS, (options) => {
  let original;
  before(async () => (original = await train(ROWS, options)));
  const copy = (model = original, saving = { users: true }) => load(model.save(saving));

  test('loads exactly what was saved', async () => {
    const model = await copy();
    const people = [USER, 'stranger', ...VISITORS];
    assert.deepEqual(answersTo(model, people), answersTo(original, people));
    assert.deepEqual(model.similarUsers(USER), original.similarUsers(USER));
    assert.deepEqual(model.options, original.options);
    assertSameModel(model, original);
  });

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

  test('ships without its users, and serves visitors the same', async () => {
    const full = await copy();
    full.update(NEWS);
    const bytes = Buffer.from(full.save({ users: false }));
    assert.ok(!bytes.includes('person-') && !bytes.includes('newcomer'));
    const personal = /histories|raters|userAttributes|timeTerms|\.users\.(?!rule\.)/;
    assert.deepEqual(
      Object.keys(parseSaved(bytes).arrays).filter((name) => personal.test(name)),
      [],
    );
    const shipped = await load(bytes);
    assert.deepEqual(answersTo(shipped, VISITORS), answersTo(full, VISITORS));
    assert.deepEqual([shipped.users, shipped.similarUsers(HISTORY)], [[], []]);
    assert.throws(() => shipped.recommend(USER), /person-13.*history/);
    shipped.update([{ user: 'me', item: 'film-1', rating: 5 }]);
    assert.equal(shipped.recommend('me').length, 10);
  });

  test('is smaller and nearly the same in int8', async () => {
    const bytes = original.save({ users: true, precision: 'int8' });
    if (original.options.factors >= 8) assertBelow(bytes.length, bytesOf(original).length);
    const small = await load(bytes);
    for (const who of [USER, HISTORY]) {
      const exact = scoresOf(original, who);
      assertNear(scoresOf(small, who), exact, 0.03 * (Math.max(...exact) - Math.min(...exact)));
    }
  });

  test('update folds a new user in as the same history would be', async () => {
    const model = await copy();
    const others = model.userFactors('person-1');
    model.update(HISTORY.map((row) => ({ ...row, user: 'twin' })));
    assert.deepEqual(model.users, [...original.users, 'twin']);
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
    assert.deepEqual(model.items, [...original.items, 'premiere']);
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
    else assert.ok(Math.hypot(...found) <= 2 * Math.hypot(...expected));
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
    assertSameModel(model, original);
  });

  test('forget leaves no id, history or vector, and changes nobody else', async () => {
    const model = await copy();
    const secret = Math.fround(4.123456);
    model.update([...NEWS, { user: USER, item: 'premiere', rating: secret }]);
    const others = model.recommend('person-1');
    const traces = [USER, Float32Array.of(secret), model.userFactors(USER)]
      .map((trace) => Buffer.from(trace.buffer ?? trace))
      .filter((trace) => trace.length > 0);
    assert.deepEqual(
      traces.filter((trace) => !bytesOf(model).includes(trace)),
      [],
    );
    assert.deepEqual([model.forget(USER), model.forget(USER)], [true, false]);
    for (const after of [model, await copy(model)]) {
      assert.deepEqual(after.users, [...original.users.filter((user) => user !== USER), 'newcomer']);
      assert.deepEqual(after.recommend(USER), after.recommend([]));
      assert.deepEqual(after.recommend('person-1'), others);
      assert.equal(after.similarUsers(HISTORY, { count: Infinity }).length, after.users.length);
      assert.deepEqual(
        traces.filter((trace) => bytesOf(after).includes(trace)),
        [],
      );
      after.update([{ user: USER, item: 'film-1', rating: 5 }]);
      assert.deepEqual(itemsOf(after.explain(USER, 'film-2').because), ['film-1']);
    }
  });
});

test('update refuses a rating outside a given scale', async () => {
  const model = await train(ROWS, { scale: [1, 5] });
  assert.throws(() => model.update([...NEWS, { user: 'a', item: 'b', rating: 6 }]), /Row 3.*6.*1 to 5/);
  assert.ok(!model.hasUser('newcomer'));
});

test('a shipped model keeps what attributes mean, but not one that singles a user out', async () => {
  const userAttributes = { [USER]: ['astronaut', 'adult'], 'person-1': ['adult'], 'person-2': ['adult'] };
  for (const algorithm of ['auto', 'bayesian-mf', 'svd++']) {
    const model = await train(ROWS, { algorithm, userAttributes });
    const bytes = Buffer.from(model.save({ users: false }));
    const adult = { attributes: ['adult'] };
    assert.ok(!bytes.includes('astronaut'));
    assert.deepEqual((await load(bytes)).recommend(adult), model.recommend(adult));
    assert.notDeepEqual(model.recommend(adult), model.recommend([]));
  }
});
