// What a rating or a weight means to the algorithms that rank.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { evaluate, split, train } from 'latentrec';
import { assertBelow } from '../support/assertions.js';
import { groupBy, itemsOf, movieLens, rowsOf, stars, unrated } from '../support/data.js';
import { describeEach, isPersonal, METHODS, predicts } from '../support/variants.js';

// The films with many ratings keep this quick.
const ROWS = [...groupBy(movieLens('ratings'), 'item').values()]
  .filter((rows) => rows.length >= 40)
  .flat()
  .map(({ user, item, rating }) => ({ user, item, rating }));
// The Lion King, Aladdin, Beauty and the Beast, Snow White and Pinocchio.
const CHILDRENS = [364, 588, 595, 594, 596];
const CRIME = [296, 1089, 1213];

const rated = (change) => ROWS.map((row) => ({ ...row, rating: change(row.rating) }));
const CLICKS = unrated(ROWS);
const top = (model, history, options) => itemsOf(model.recommend(history, options));

function assertOpposed(model, hate, love) {
  const [hater, lover] = [hate, love].map((rating) =>
    top(
      model,
      CHILDRENS.map((item) => ({ item, rating })),
    ),
  );
  assertBelow(hater.filter((item) => lover.includes(item)).length, 3, `items shared at ${hate} and ${love}`);
}

const ranks = (options) => options.algorithm === 'auto' || (isPersonal(options) && !predicts(options));

describeEach(METHODS.filter(ranks), (options) => {
  for (const [name, rows, hates, love] of [
    ['clicks', CLICKS, [-1, 0], undefined],
    [
      'thumbs-up alone',
      ROWS.filter(({ rating }) => rating >= 4).map((row) => ({ ...row, rating: 1 })),
      [-1, 0],
      1,
    ],
    ['clicks and thumbs-down', rated((rating) => (rating <= 2 ? -1 : undefined)), [-1, 0], 1],
    ['thumbs as 1 and 2', rated((rating) => (rating >= 4 ? 2 : 1)), [1], 2],
    [
      'mostly skips',
      ROWS.map((row, at) => ({ ...row, rating: row.rating < 5 ? 0 : 1 + (at % 3 === 0) })),
      [0],
      2,
    ],
  ]) {
    test(`trained on ${name}, it tells a hater from a lover`, async () => {
      const model = await train(rows, options);
      for (const hate of hates) assertOpposed(model, hate, love);
    });
  }

  test('a dislike counts against the items like it, by about what its removal gives back', async () => {
    const model = await train(CLICKS, options);
    const { score, because } = model.explain([...CRIME, { item: 588, rating: 0 }], 595);
    const { item, contribution } = because.at(-1);
    const lost = score - model.explain(CRIME, 595).score;
    assert.equal(item, 588);
    assertBelow(contribution, 0);
    assertBelow(Math.abs(Math.log(contribution / lost)), Math.log(2));
  });

  test('without ratings or a scale, a rating that cannot be placed is an error', async () => {
    const model = await train(CLICKS, options);
    assert.throws(() => model.recommend([{ item: 1, rating: 2 }]), /rating is 2.*scale/);
    assert.throws(() => model.update([{ user: 1, item: 1, rating: 2 }]), /Row 0.*scale/);
    assertOpposed(await train(CLICKS, { ...options, scale: [1, 5] }), 1, 5);
  });

  test('what everyone hated is not offered to the fans of what they also watched', async () => {
    const rows = [...'abc'].flatMap((user) => rowsOf([user, 'good', 5], [user, 'awful', 1]));
    const small = await train(
      [...rows, ...rowsOf(['d', 'fine', 5], ['e', 'fine', 4], ['f', 'fine', 5], ['me', 'good', 5])],
      options,
    );
    assert.deepEqual(top(small, 'me'), ['fine', 'awful']);

    const flop = ROWS.filter(({ item }) => item === 296).map(({ user }) => ({
      user,
      item: 'flop',
      rating: 0.5,
    }));
    const model = await train([...ROWS, ...flop], options);
    assert.ok(!top(model, [{ item: 296, rating: 5 }], { count: 100 }).includes('flop'));
  });

  test('entries of next to no weight change nothing, and more weight counts for more', async () => {
    const model = await train(CLICKS, options);
    const faint = model.items.slice(0, 20).map((item) => ({ item, weight: 1e-9 }));
    assert.deepEqual(top(model, [...faint, ...CRIME]), top(model, CRIME, { exclude: itemsOf(faint) }));
    const shares = [0.01, 0.5, 1, 2, 50, 1000].map((weight) => {
      const { because } = model.explain([...CRIME, { item: 588, weight }], 364);
      return because.find(({ item }) => item === 588).contribution;
    });
    shares.slice(1).forEach((share, at) => assertBelow(shares[at], share));
  });

  test('a few huge weights do not make a purchase count as a view', async () => {
    const model = await train(
      CLICKS.map((row, at) => ({ ...row, weight: at % 1000 === 0 ? 500 : at % 7 === 0 ? 5 : 1 })),
      options,
    );
    const [view, purchase] = [1, 5].map((weight) => {
      const { because } = model.explain([...CRIME, { item: 588, weight }], 364);
      return because.find(({ item }) => item === 588).contribution;
    });
    assertBelow(1.5 * view, purchase);
  });
});

test('one stray rating does not turn dislikes into likes', async () => {
  for (const algorithm of ['auto', 'bpr']) {
    for (const rating of [99, -5])
      assertOpposed(await train([...ROWS, { user: 1, item: 2, rating }], { algorithm }), 1, 5);
  }
});

describeEach(METHODS.filter(isPersonal), (options) => {
  test('ratings far from zero are learned as well as stars', async () => {
    const rows = stars({ users: 150, items: 60, appeal: 1 }).map((row) => ({
      ...row,
      rating: Math.round(row.rating),
    }));
    const [plain, ...shifted] = await Promise.all(
      [0, 1005, 1e6].map(async (offset) => {
        const { training, testing } = split(rows.map((row) => ({ ...row, rating: row.rating + offset })));
        return evaluate(await train(training, options), testing);
      }),
    );
    for (const { rmse, ndcg } of shifted) {
      if (predicts(options)) assertBelow(rmse, 1.02 * plain.rmse);
      assertBelow(0.9 * plain.ndcg, ndcg);
    }
  });
});
