// The options that shape a list, for every algorithm, against the whole list sorted by score.

import assert from 'node:assert/strict';
import { before, test } from 'node:test';
import { load, train } from 'latentrec';
import { assertBelow, assertNear, assertRanked } from '../support/assertions.js';
import { DAY, groupBy, itemsOf, mean, range, START, stars } from '../support/data.js';
import { DEFAULTS, describeEach, isPersonal } from '../support/variants.js';

const RARE = range(6).map((number) => `rare-${number}`);
const ROWS = [
  ...stars({ users: 120, items: 150, density: 0.25 }),
  ...RARE.map((item, number) => ({ user: `person-${number}`, item, rating: 3, time: START })),
];
const VISITOR = ['film-1', 'film-2', 'film-3'].map((item) => ({ item, rating: 5 }));
const ALL = { count: Infinity };
const groupOf = (item) => item.at(-1) % 3;

/** The first `count` of a list with at most `most` of each group. */
function capped(list, by, most, count) {
  const sizes = new Map();
  return list
    .filter(({ item }) => sizes.set(by(item), (sizes.get(by(item)) ?? 0) + 1).get(by(item)) <= most)
    .slice(0, count);
}

describeEach(DEFAULTS, (options) => {
  let model, lists;
  before(async () => {
    model = await train(ROWS, options);
    lists = [
      (given) => model.recommend(VISITOR, given),
      (given) => model.recommend('person-7', given),
      (given) => model.similarItems('film-1', given),
      (given) => model.trending(given),
    ];
  });

  test('a boost above 1 raises a score and one below lowers it, whatever its sign', () => {
    for (const list of lists) {
      const plain = new Map(list(ALL).map(({ item, score }) => [item, score]));
      const boost = (item) => [0.5, 1, 3][groupOf(item)];
      const boosted = list({ ...ALL, boost });
      assertRanked(boosted);
      for (const { item, score } of boosted) {
        const expected = plain.get(item) === 0 ? Math.sign(score) : Math.sign(boost(item) - 1);
        assert.equal(Math.sign(score - plain.get(item)), expected, item);
      }
      const entries = model.items.map((item) => [item, boost(item)]);
      for (const form of [boost, new Map(entries), Object.fromEntries(entries)])
        assert.deepEqual(list({ boost: form }), boosted.slice(0, 10));
    }
  });

  test('perGroup gives the best list that keeps to it', () => {
    // Nearly every item is in one group, so the list has to reach far down.
    const lopsided = (item) => (RARE.includes(item) ? item : 'film');
    for (const list of lists) {
      for (const [by, most] of [
        [groupOf, 2],
        [groupOf, 4],
        [lopsided, 5],
      ])
        assert.deepEqual(list({ perGroup: { by, most } }), capped(list(ALL), by, most, 10));
      assert.deepEqual(list({ perGroup: { by: () => undefined, most: 1 } }), list());
    }
  });

  test('onlySeen ranks the history, under the other filters', () => {
    const all = model.recommend(VISITOR, { ...ALL, includeSeen: true });
    assert.deepEqual(
      model.recommend(VISITOR, { onlySeen: true, exclude: ['film-2'] }),
      all.filter(({ item }) => ['film-1', 'film-3'].includes(item)),
    );
    assert.deepEqual(model.recommend([], { onlySeen: true }), []);
  });

  test('explore keeps its share of places for the best of the rare items', () => {
    const all = model.recommend(VISITOR, ALL);
    const rare = all.filter(({ item }) => RARE.includes(item));
    const kept = new Set(rare.slice(0, 3));
    for (const entry of all) if (kept.size < 10) kept.add(entry);
    assert.deepEqual(
      model.recommend(VISITOR, { explore: 0.3 }),
      all.filter((entry) => kept.has(entry)),
    );
    const filled = itemsOf(model.recommend(VISITOR, { explore: 1 }));
    assert.deepEqual([filled.length, RARE.every((item) => filled.includes(item))], [10, true]);
  });

  test('a list is full under every option at once, and recommendMany agrees', async () => {
    const given = {
      count: 9,
      diversity: 0.6,
      explore: 0.2,
      novelty: 0.3,
      boost: { 'film-9': 4 },
      perGroup: { by: groupOf, most: 3 },
    };
    const list = model.recommend(VISITOR, given);
    assert.deepEqual(itemsOf(list).map(groupOf).sort(), [0, 0, 0, 1, 1, 1, 2, 2, 2]);
    assert.equal(new Set(itemsOf(list)).size, 9);
    assert.deepEqual(await model.recommendMany([VISITOR, 'person-7'], given), [
      list,
      model.recommend('person-7', given),
    ]);
    assert.equal(
      model.recommend(VISITOR, { ...ALL, diversity: 1, explore: 0.5 }).length,
      model.items.length - 3,
    );
  });

  if (isPersonal(options)) {
    test('diversity keeps the best item first, and makes the rest less alike', () => {
      const likeness = (list) =>
        mean(itemsOf(list).map((item) => model.similarItems(item, { only: itemsOf(list) })[0].score));
      const [plain, varied] = [0, 0.8].map((diversity) =>
        range(20).map((user) => model.recommend(`person-${user}`, { diversity })),
      );
      assert.deepEqual(
        varied.map(([first]) => first),
        plain.map(([first]) => first),
      );
      assertBelow(mean(varied.map(likeness)), mean(plain.map(likeness)));
    });
  }

  test('without times, trending is what the most people chose', async () => {
    const rows = range(12).flatMap((item) =>
      range(5 * item + 5).map((user) => ({ user, item, rating: 4 + (user % 2) })),
    );
    assert.deepEqual(itemsOf((await train(rows, options)).trending({ count: 3, exclude: [10] })), [11, 9, 8]);
  });

  test('with times, trending is what is chosen now', async () => {
    const rows = range(3000).flatMap((user) => {
      const time = START + (user * DAY) / 10;
      const season = user < 2600 ? 'bunting' : 'baubles';
      return [season, `filler-${user % 40}`].map((item) => ({ user, item, rating: 4 + (user % 2), time }));
    });
    const model = await train(rows, options);
    for (const each of [model, await load(model.save({ users: false }))])
      assert.equal(each.trending()[0].item, 'baubles');
    model.update(
      range(600).map((user) => ({
        user: `new-${user}`,
        item: 'crackers',
        rating: 5,
        time: START + 301 * DAY,
      })),
    );
    assert.equal(model.trending()[0].item, 'crackers');
  });
});

test('a boost of 2 makes an item twice as likely', async () => {
  const model = await train(ROWS, { algorithm: 'popular' });
  const users = groupBy(ROWS, 'item').get('film-9').length;
  assertNear(
    model.recommend([], { only: ['film-9'], boost: { 'film-9': 2, unknown: 5 } })[0].score,
    2 * users,
  );
});

test('a faulty list option is an error that names it', async () => {
  const model = await train(ROWS, { algorithm: 'popular' });
  for (const [given, message] of [
    [{ boost: { 'film-1': 0 } }, /boost of "film-1" is 0.*exclude/],
    [{ boost: () => '2' }, /boost of .* is "2"/],
    [{ boost: 2 }, /boost is 2/],
    [{ perGroup: { by: groupOf } }, /perGroup.most is missing/],
    [{ perGroup: { by: {}, most: 1 } }, /perGroup.by is an object/],
    [{ perGroup: { by: async () => 1, most: 1 } }, /cannot be async/],
    [{ diversity: 2 }, /diversity is 2/],
    [{ explore: -1 }, /explore is -1/],
    [{ onlySeen: true, includeSeen: false }, /includeSeen.*onlySeen/],
  ])
    assert.throws(() => model.recommend([], given), message);
  assert.throws(() => model.trending({ diversity: 0.5 }), /no option "diversity"/);
});
