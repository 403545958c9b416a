// slope-one and item-knn against a plain statement of them.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { load, train } from 'latentrec';
import { assertBelow, assertNear, bytesOf } from '../support/assertions.js';
import { dot, grid, historyOf, itemsOf, mean, range, rms, rowsOf, sum, unrated } from '../support/data.js';
import { ROWS } from '../support/reference.js';
import { parseSaved } from '../support/saved.js';

const ITEMS = range(18);
const HISTORIES = [0, 1, 2].map((user) => historyOf(ROWS, user).slice(1));

/** For each user who has both items, their two rows. */
const inCommon = (rows, first, second) =>
  rows
    .filter(({ item }) => item === first)
    .map((row) => [row, rows.find(({ user, item }) => user === row.user && item === second)])
    .filter(([, other]) => other);

/** The `count` pairs of `item` with the largest weights, by their other item. */
const nearest = (item, count, compare) =>
  new Map(
    ITEMS.map((other) => [other, compare(item, other)])
      .filter(([, { weight }]) => weight > 0)
      .sort(([, a], [, b]) => b.weight - a.weight)
      .slice(0, count),
  );

const scoresOf = (model, history) => ITEMS.map((item) => model.explain(history, item).score);

test("slope-one: gives the paper's example", async () => {
  const rows = rowsOf(['a', 'i', 1], ['a', 'j', 1.5], ['b', 'i', 2]);
  const model = await train(rows, { algorithm: 'slope-one', scale: [1, 5] });
  assertNear(model.predict('b', 'j'), 2.5);
});

for (const neighbours of [undefined, 12]) {
  test(`slope-one, neighbours: ${neighbours}: is the mean of rating plus difference, weighted by users`, async () => {
    const compare = (item, other) => {
      const differences = inCommon(ROWS, item, other).map(([a, b]) => a.rating - b.rating);
      return { weight: item === other ? 0 : differences.length, difference: mean(differences) };
    };
    const model = await train(ROWS, { algorithm: 'slope-one', neighbours });
    for (const history of HISTORIES) {
      const expected = ITEMS.map((item) => {
        const pairs = nearest(item, neighbours, compare);
        const known = history.filter((row) => pairs.has(row.item));
        const weights = known.map((row) => pairs.get(row.item).weight);
        return (
          dot(
            weights,
            known.map((row) => row.rating + pairs.get(row.item).difference),
          ) / sum(weights)
        );
      });
      assertNear(scoresOf(model, history), expected);
    }
  });
}

test('item-knn: is the baseline plus the mean residual, weighted by shrunk correlation', async () => {
  const model = await train(ROWS, { algorithm: 'item-knn', neighbours: 4 });
  const [damping] = parseSaved(bytesOf(model)).arrays['ranker.0.neighbourMean.damping'];
  const itemMeans = scoresOf(model, []);
  assertNear(itemMeans, scoresOf(await train(ROWS, { algorithm: 'baseline' }), []), 0.01);
  const biasOf = (history) =>
    sum(history.map(({ item, rating }) => rating - itemMeans[item])) / (history.length + 5);
  const residualIn = (history, { item, rating }) => rating - itemMeans[item] - biasOf(history);
  const compare = (item, other) => {
    const pairs = inCommon(ROWS, item, other);
    const [x, y] = [0, 1].map((side) =>
      pairs.map((pair) => residualIn(historyOf(ROWS, pair[0].user), pair[side])),
    );
    const shrunk = ((dot(x, y) / Math.sqrt(dot(x, x) * dot(y, y))) * (x.length - 1)) / (x.length - 1 + 100);
    return { weight: item !== other && x.length >= 3 && shrunk > 0 ? shrunk ** 2 : 0 };
  };
  for (const history of HISTORIES) {
    const expected = ITEMS.map((item) => {
      const pairs = nearest(item, 4, compare);
      const weights = history.map((row) => pairs.get(row.item)?.weight ?? 0);
      const residuals = history.map((row) => residualIn(history, row));
      return itemMeans[item] + biasOf(history) + dot(weights, residuals) / (sum(weights) + damping);
    });
    assertNear(scoresOf(model, history), expected);
  }
});

const CLICKS = unrated(ROWS).map((row) => ({ ...row, time: undefined }));
const countOf = (field, id) => CLICKS.filter((row) => row[field] === id).length;
const VALUES = {
  cosine: ({ user, item }) =>
    countOf('user', user) ** -0.25 /
    Math.sqrt(
      1 + sum(CLICKS.filter((row) => row.item === item).map((row) => countOf('user', row.user) ** -0.5)),
    ),
  bm25: ({ user, item }) => {
    const rarity = Math.log(1 + (18 - countOf('user', user) + 0.5) / (countOf('user', user) + 0.5));
    return (rarity * 2.2) / (1 + 1.2 * (0.25 + (0.75 * countOf('item', item)) / (CLICKS.length / 18)));
  },
};

for (const [similarity, valueOf] of Object.entries(VALUES)) {
  test(`item-knn: ranks clicks by the sum of their ${similarity} similarities to the history`, async () => {
    const compare = (item, other) => ({
      weight: sum(inCommon(CLICKS, item, other).map(([a, b]) => valueOf(a) * valueOf(b))),
    });
    const model = await train(CLICKS, { algorithm: 'item-knn', similarity, neighbours: 9 });
    for (const history of HISTORIES.map(itemsOf)) {
      const rows = history.map((source) => nearest(source, 9, compare));
      const expected = ITEMS.map((item) => ({
        item,
        score: sum(rows.map((row) => row.get(item)?.weight ?? 0)),
      }));
      assert.deepEqual(
        itemsOf(model.recommend(history, { includeSeen: true })),
        itemsOf(expected.sort((a, b) => b.score - a.score).slice(0, 10)),
      );
    }
  });
}

for (const options of [
  { algorithm: 'slope-one' },
  { algorithm: 'item-knn' },
  { algorithm: 'item-knn', similarity: 'cosine' },
]) {
  const name = Object.values(options).join(' ');

  test(`${name}: keeps a bounded number of pairs for a large catalogue, even if three users have it all`, async () => {
    const rows = grid(3, 6000, (user, item) => ({ rating: 1 + ((user + item) % 5) }));
    const model = await train(rows, { ...options, neighbours: 10 });
    assertBelow(model.save({ users: false, minUsers: 1 }).length, 6000 * 200, 'bytes');
  });

  test(`${name}: publishes no pair that rests on fewer than three people`, async () => {
    // Users 0 to 9 have items 0 and 1, users 10 to 19 have items 2 and 3, and only users 0 and 1 have both pairs.
    const rows = grid(
      20,
      4,
      (user, item) =>
        (user < 2 || user < 10 === item < 2) && { rating: 1 + ((user + (item < 2 ? 0 : 1)) % 5) },
    );
    const published = await load((await train(rows, options)).save({ users: false }));
    const says = (item) =>
      published.explain([{ item: 0, rating: 5 }], item).score - published.explain([], item).score;
    const similar = published.similarItems(0).filter(({ score }) => score > 0);
    assert.deepEqual(itemsOf(similar), [1]);
    assertBelow(says(2), says(1));
  });
}

for (const algorithm of ['slope-one', 'item-knn']) {
  test(`${algorithm}: an item that gains most of its raters by update is learned anew, and unlearned with them`, async () => {
    const model = await train([...ROWS, { user: 0, item: 'sleeper', rating: 3 }], { algorithm });
    const predicted = (item) => HISTORIES.map((history) => model.predict(history, item));
    const before = predicted('sleeper');
    const copies = ROWS.filter(({ user, item }) => item === 4 && user !== 0).map((row) => ({
      ...row,
      item: 'sleeper',
    }));
    model.update(copies);
    const gapTo = (values) => rms(values.map((value, at) => value - predicted(4)[at]));
    assertBelow(gapTo(predicted('sleeper')), 0.5 * gapTo(before));
    model.remove(copies);
    assert.deepEqual(predicted('sleeper'), before);
  });
}
