// The default model, with no options, on every kind of data.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { evaluate, split, train } from 'latentrec';
import { assertBelow, assertNear, assertSound, placeOfCopy } from '../support/assertions.js';
import {
  groupBy,
  itemsOf,
  mean,
  movieLens,
  ndcg,
  planted,
  random,
  range,
  rms,
  rowsOf,
  unrated,
} from '../support/data.js';

const RATINGS = movieLens('ratings');
const CHILDRENS = new Set(itemsOf(movieLens('films').filter(({ genres }) => /Children/.test(genres))));
const EVERY_THIRD_USER = RATINGS.filter(({ user }) => user % 3 === 0);

async function metricsOf(rows, algorithms, options) {
  const { training, testing } = split(rows);
  return Promise.all(
    algorithms.map(async (algorithm) => evaluate(await train(training, { algorithm }), testing, options)),
  );
}

test('stars: ranks far above popular, and predicts better than baseline', async () => {
  const [auto, popular, baseline] = await metricsOf(RATINGS, ['auto', 'popular', 'baseline'], {
    relevantFrom: 4,
  });
  assertBelow(1.5 * popular.ndcg, auto.ndcg);
  assertBelow(auto.rmse, baseline.rmse - 0.02);
});

const { uniform } = random();
const count = (rating) => Math.ceil(Math.exp(2 * rating * uniform()));

for (const [kind, convert] of Object.entries({
  clicks: () => ({}),
  'play counts as weights': (rating) => ({ weight: count(rating) }),
  'play counts as ratings': (rating) => ({ rating: count(rating) }),
  'a mix of clicks and stars': (rating) => (uniform() < 0.7 ? {} : { rating }),
  thumbs: (rating) => ({ rating: rating >= 3 ? 1 : -1 }),
})) {
  test(`${kind}: ranks well above popular`, async () => {
    const rows = EVERY_THIRD_USER.map(({ user, item, rating }) => ({ user, item, ...convert(rating) }));
    const [auto, popular] = await metricsOf(rows, ['auto', 'popular'], { relevantFrom: 1 });
    assertBelow(1.25 * popular.ndcg, auto.ndcg);
  });
}

/** The held-out RMSE of the default model, over that of predicting the mean. */
async function errorOverMean(splits) {
  const errors = [];
  const deviations = [];
  for (const { training, testing } of splits) {
    const predictions = (await train(training)).predictMany(testing);
    const average = mean([...training].map(({ rating }) => rating));
    [...testing].forEach(
      ({ rating }, at) => (errors.push(rating - predictions[at]), deviations.push(rating - average)),
    );
  }
  return rms(errors) / rms(deviations);
}

test('predicts counts no worse than their mean', async () => {
  assertBelow(
    await errorOverMean([split(EVERY_THIRD_USER.map((row) => ({ ...row, rating: count(row.rating) })))]),
    1.005,
  );
});

test('predicts from a dozen rows no worse than their mean', async () => {
  const corner = RATINGS.filter(
    ({ user, item }) => user <= 40 && [1, 260, 296, 318, 356, 593].includes(item),
  );
  const splits = Array.from({ length: 40 }, (_, seed) =>
    split(corner, { holdout: 1 - 12 / corner.length, seed }),
  );
  assertBelow(await errorOverMean(splits), 1.005);
});

test('gives the same lists and predictions on another scale', async () => {
  const rows = EVERY_THIRD_USER.filter(({ item }) => item < 1000);
  const rescale = (rating) => 8 * rating - 24;
  const [stars, other] = await Promise.all(
    [rows, rows.map((row) => ({ ...row, rating: rescale(row.rating) }))].map((data) => train(data)),
  );
  for (const user of stars.users.slice(0, 20)) {
    assert.deepEqual(
      itemsOf(other.recommend(user, { count: 3 })),
      itemsOf(stars.recommend(user, { count: 3 })),
    );
    assertNear(other.predict(user, 1), rescale(stars.predict(user, 1)), 0.1);
  }
});

test('five rows are enough', async () => {
  const rows = rowsOf(
    ['ann', 'Alien', 5],
    ['ann', 'Heat', 4],
    ['bob', 'Alien', 5],
    ['cy', 'Up', 4],
    ['cy', 'Cars', 5],
  );
  for (const data of [rows, unrated(rows)]) {
    const model = await train(data);
    assertSound(model, [4, 5]);
    assert.equal(model.recommend('bob')[0].item, 'Heat');
    assert.equal(model.recommend([{ item: 'Up' }])[0].item, 'Cars');
  }
});

test('visitors on real films', async (t) => {
  const model = await train(RATINGS);

  await t.test("who love or hate five children's films get more or none of them", () => {
    const childrensFor = (rating, novelty) => {
      const history = [1, 364, 588, 595, 4306].map((item) => ({ item, rating }));
      return model.recommend(history, { novelty }).filter(({ item }) => CHILDRENS.has(item)).length;
    };
    assert.deepEqual([childrensFor(1), childrensFor(2)], [0, 0]);
    assertBelow(1, childrensFor(5));
    assertBelow(5, childrensFor(5, 1));
  });

  await t.test('who are unknown, or have only dislikes, get much-watched films', () => {
    const byFilm = groupBy(RATINGS, 'item');
    for (const { item } of model.recommend('stranger')) assertBelow(100, byFilm.get(item).length);
    const dislikes = [1, 364, 588].map((item) => ({ item, rating: 1 }));
    for (const { item } of model.recommend(dislikes)) assertBelow(10, byFilm.get(item).length);
  });

  await t.test("see a film's sequels, and no rarely seen film, as similar to it", () => {
    const [starWars, empire, jedi] = [260, 1196, 1210];
    const similar = itemsOf(model.similarItems(starWars));
    assert.ok(similar.includes(empire) && similar.includes(jedi));
    for (const film of similar) assertBelow(20, RATINGS.filter(({ item }) => item === film).length);
  });
});

test('five clicks give a visitor a better list than none', async () => {
  const isVisitor = ({ user }) => user % 5 === 0;
  const model = await train(unrated(RATINGS.filter((row) => !isVisitor(row))));
  const histories = [...groupBy(unrated(RATINGS.filter(isVisitor)), 'user').values()];
  const quality = (given) =>
    mean(
      histories.map((rows) => {
        const first = rows.toSorted((a, b) => a.time - b.time).slice(0, 5);
        return ndcg(model.recommend(first.slice(0, given), { exclude: itemsOf(first) }), rows, 10);
      }),
    );
  assertBelow(quality(0), quality(5));
});

test('tables of low rank, wider than the decomposition, train and keep their groups apart', async () => {
  const rows = Array.from({ length: 1000 }, (_, at) => ({ user: Math.floor(at / 5), item: at % 200 }));
  for (const options of [{}, { algorithm: 'svd', fill: 'zero', factors: 64 }]) {
    const model = await train(rows, options);
    assert.equal(model.singularValues.length, 40);
    assert.deepEqual(itemsOf(model.recommend([{ item: 5 }], { count: 4 })).sort(), [6, 7, 8, 9]);
  }
});

/** Each user buys four of the eight items in one category. */
function shop(categories, buyers, quantity) {
  return Array.from({ length: 4 * categories * buyers }, (_, at) => {
    const user = Math.floor(at / 4);
    const buyer = Math.floor(user / categories);
    const item = 8 * (user % categories) + ((buyer + (at % 4) * (1 + 2 * ((buyer >> 3) % 4))) % 8);
    return { user, item, rating: quantity?.(at) };
  });
}

test('a shop with more categories than factors keeps them apart', async () => {
  const rows = shop(200, 32);
  const model = await train(rows);
  assertBelow(model.options.factors, 200);
  for (let category = 0; category < 200; category++) {
    assert.equal(Math.floor(model.recommend([{ item: 8 * category }])[0].item / 8), category);
  }
  assert.deepEqual((await train(rows, model.options)).save({ users: true }), model.save({ users: true }));
});

test('small quantities passed as ratings are not dislikes', async () => {
  for (const quantities of [
    [1, 1, 2],
    [1, 1, 1, 1, 2, 2, 3],
  ]) {
    const model = await train(shop(6, 32, (at) => quantities[at % quantities.length]));
    for (const { item } of model.recommend([{ item: 0, rating: 1 }], { count: 3 })) assertBelow(item, 8);
  }
});

test('auto places items added one after another as well as the first', async () => {
  const { rows } = planted({ users: 150, items: 60, appeal: 1 });
  const model = await train(rows);
  const places = range(10).map((item) => placeOfCopy(model, rows, item));
  assertBelow(mean(places), 5, `mean of the places ${places}`);
});
