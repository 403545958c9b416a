// What every model promises about its lists.

import assert from 'node:assert/strict';
import { before, test } from 'node:test';
import { load, train } from 'latentrec';
import { assertBelow } from '../support/assertions.js';
import { DAY, grid, itemsOf, mean, range, stars, START } from '../support/data.js';
import { HISTORY, PEOPLE, ROWS, USER, VISITOR } from '../support/people.js';
import { describeEach, VARIANTS } from '../support/variants.js';

const ALL = { count: Infinity };

describeEach(VARIANTS, (options) => {
  let model;
  before(async () => (model = await train(ROWS, options)));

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

  test('uses time only if it has time terms', () => {
    const scores = (time) => model.recommend(USER, { time });
    const check = ['time-svd++', 'fm'].includes(options.algorithm) ? assert.notDeepEqual : assert.deepEqual;
    check(scores(START), scores());
    assert.deepEqual(scores(Math.max(...ROWS.map(({ time }) => time))), scores());
  });

  test('gives exactly as many items as are eligible, and never a seen one', async () => {
    const trained = await train(
      grid(4, 10, (user, item) => (user > 0 || item < 3) && { rating: (user * item) % 5 }),
      options,
    );
    for (const model of [trained, await load(trained.save({ users: true }))]) {
      assert.equal(model.recommend(0, { count: 4, exclude: [3, 4] }).length, 4);
      assert.deepEqual(itemsOf(model.recommend(0, { count: 50, exclude: [3, 4] })).sort(), [5, 6, 7, 8, 9]);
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
