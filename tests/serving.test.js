// What every model promises about its lists, predictions and explanations.

import assert from 'node:assert/strict';
import { before, test } from 'node:test';
import { train } from 'latentrec';
import { assertBelow, assertNear, assertRanked, assertSound } from './support/assertions.js';
import { DAY, dot, historyOf, itemsOf, mean, range, START, stars, sum } from './support/data.js';
import { describeEach, isPersonal, predicts, VARIANTS } from './support/variants.js';

const ROWS = stars();
const USER = 'person-3';
const HISTORY = historyOf(ROWS, USER);
const VISITOR = [
  { item: 'film-1', rating: 5, time: START },
  { item: 'film-2', rating: 1, time: START + 90 * DAY },
  { item: 'film-7', rating: 4, weight: 2 },
  { item: 'film-9' },
];
const PEOPLE = [USER, VISITOR, 'stranger'];
const ALL = { count: Infinity };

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

  test('lists the ten best unseen items by the score that explain gives', () => {
    for (const scoring of [{}, { novelty: 0.6 }, { time: START + 30 * DAY }]) {
      for (const who of PEOPLE) {
        const seen = itemsOf(who === USER ? HISTORY : who === VISITOR ? VISITOR : []);
        const best = model.items
          .filter((item) => !seen.includes(item))
          .map((item) => ({ item, score: model.explain(who, item, scoring).score }))
          .sort((a, b) => b.score - a.score);
        const list = model.recommend(who, scoring).map(({ item, score }) => ({ item, score }));
        assert.deepEqual(list, best.slice(0, 10));
      }
    }
  });

  test('filters a list without changing its order or scores', () => {
    const everything = model.recommend(USER, { ...ALL, includeSeen: true });
    const unseen = everything.filter(({ item }) => !itemsOf(HISTORY).includes(item));
    const [first, second, third] = itemsOf(unseen);
    const filter = (item) => item.endsWith('1');
    for (const [given, expected] of [
      [ALL, unseen],
      [{ count: 0 }, []],
      [{ count: 3, exclude: new Set([first, 'unknown']) }, unseen.slice(1, 4)],
      [{ only: [third, first, first, 'unknown', HISTORY[0].item] }, [unseen[0], unseen[2]]],
      [{ only: [] }, []],
      [{ filter }, unseen.filter(({ item }) => filter(item))],
      [{ only: [first, second, third], exclude: [first], filter: (item) => item !== third }, [unseen[1]]],
    ]) {
      assert.deepEqual(model.recommend(USER, given), expected);
    }
  });

  test('novelty moves lists toward rarely seen items', () => {
    const fame = ({ item }) => ROWS.filter((row) => row.item === item).length;
    const meanFame = (novelty) =>
      mean(model.users.flatMap((user) => model.recommend(user, { novelty }).map(fame)));
    assertBelow(meanFame(1), meanFame(0));
  });

  test('treats a stranger as an empty history, and skips unknown and repeated items in one', () => {
    for (const empty of [
      [],
      {},
      { history: [] },
      [{ item: 'unknown', rating: 5 }],
      { attributes: ['unknown'] },
    ]) {
      assert.deepEqual(model.recommend(empty), model.recommend('stranger'));
    }
    const noisy = [{ item: 'unknown' }, ...VISITOR.toReversed(), VISITOR[0]];
    for (const same of [noisy, { history: VISITOR }, new Set(VISITOR)]) {
      assert.deepEqual(model.recommend(same), model.recommend(VISITOR));
    }
  });

  test('recommendMany gives what recommend does', async () => {
    const people = [...PEOPLE, ...model.users, { history: VISITOR }, USER];
    for (const given of [
      undefined,
      { count: 3, novelty: 0.5, exclude: ['film-4'], includeSeen: true, time: START },
    ]) {
      const expected = people.map((who) => model.recommend(who, given));
      assert.deepEqual(await model.recommendMany(people, given), expected);
    }
    assert.deepEqual(await model.recommendMany([]), []);
  });

  if (predicts(options)) {
    test('predict, predictMany and recommend agree', () => {
      for (const who of PEOPLE) {
        for (const { item, rating } of model.recommend(who, { time: START })) {
          assert.equal(model.predict(who, item, { time: START }), rating);
        }
      }
      const rows = [
        ...ROWS.slice(0, 40).reverse(),
        { user: 'stranger', item: 'film-1' },
        { user: USER, item: 'unknown' },
      ];
      const expected = rows.map(({ user, item, time }) => model.predict(user, item, { time }));
      assert.deepEqual(model.predictMany(rows), Float32Array.from(expected));
      assert.deepEqual(model.predictMany([]), new Float32Array());
    });
  } else {
    test('refuses to predict ratings', () => {
      assert.throws(() => model.predict(USER, 'film-1'), /only ranks/);
      assert.throws(() => model.predictMany(ROWS), /only ranks/);
      assert.deepEqual(Object.keys(model.recommend(USER)[0]), ['item', 'score']);
    });
  }

  test('explains a score by the items of the history', () => {
    for (const [who, history] of [
      [USER, HISTORY],
      [VISITOR, VISITOR],
      ['stranger', []],
    ]) {
      const { score, base, because } = model.explain(who, 'film-5', { novelty: 0.3 });
      const contributions = because.map(({ contribution }) => contribution);
      assert.deepEqual(itemsOf(because).sort(), itemsOf(history).sort());
      assert.deepEqual(
        contributions,
        contributions.toSorted((a, b) => b - a),
      );
      assertNear(base + sum(contributions), score);
      if (isPersonal(options) && history.length > 0) assert.ok(contributions.some(Boolean));
    }
  });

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

  if (isPersonal(options)) {
    test('returns copies of the vectors that rank', () => {
      // Biases cancel in the difference between two people's preferences for two items.
      const contrast = (score) =>
        score(USER, 'film-3') - score(USER, 'film-4') - score(VISITOR, 'film-3') + score(VISITOR, 'film-4');
      model.userFactors(USER).fill(9);
      model.itemFactors('film-3').fill(9);
      assertNear(
        contrast((who, item) => dot(model.userFactors(who), model.itemFactors(item))),
        contrast((who, item) => model.explain(who, item).score),
      );
    });
  }

  test('uses time only if it has time terms', () => {
    const scores = (time) => model.recommend(USER, { time });
    const check = options.algorithm === 'time-svd++' ? assert.notDeepEqual : assert.deepEqual;
    check(scores(START), scores());
    assert.deepEqual(scores(Math.max(...ROWS.map(({ time }) => time))), scores());
  });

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

test('the top of a large catalogue is the start of the full ranking', async () => {
  const rows = stars({ users: 150, items: 1500, density: 0.04 });
  for (const algorithm of ['auto', 'biased-mf', 'time-svd++', 'implicit-als', 'nmf', 'svd']) {
    const model = await train(rows, { algorithm, epochs: 3 });
    for (const who of [...range(20).map((user) => `person-${user}`), VISITOR]) {
      assert.deepEqual(model.recommend(who), model.recommend(who, ALL).slice(0, 10), algorithm);
    }
  }
});
