// Plants people with unusual histories in a shop, and measures how much of them a published file gives back.

import { test } from 'node:test';
import { load, train } from 'latentrec';
import { assertBelow } from '../support/assertions.js';
import { DAY, dot, itemsOf, mean, random, range, shuffled, START } from '../support/data.js';
import { parseSaved, unmasked } from '../support/saved.js';
import { DEFAULTS, describeEach, withOffered } from '../support/variants.js';

const [AISLES, PER_AISLE, SHOPPERS, PLANTED, SECRETS] = [20, 15, 1200, 30, 8];
const PRODUCTS = range(AISLES * PER_AISLE).map((at) => `product-${at}`);
const { below } = random();

const orderOf = (user, items) => {
  const day = START + below(100) * DAY;
  return items.map((item, at) => ({ user, item, rating: 4 + below(2), time: day + at * 60_000 }));
};
const shoppers = range(SHOPPERS).flatMap((user) => {
  const aisle = PRODUCTS.slice(PER_AISLE * (user % AISLES)).slice(0, PER_AISLE);
  return orderOf(user, shuffled(aisle, user + 1).slice(0, 6));
});
// Each buys products from all over the shop, and one that nobody else does, by which a visitor would find them.
const people = range(PLANTED).map((at) => ({
  clue: `rare-${at}`,
  secrets: shuffled(PRODUCTS, 1 + below(1e6)).slice(0, SECRETS),
}));
const rows = [
  ...shoppers,
  ...people.flatMap(({ clue, secrets }) => orderOf(`buyer of ${clue}`, [clue, ...secrets])),
];
// Being described keeps an item in the file.
const itemAttributes = Object.fromEntries([
  ...PRODUCTS.map((item, at) => [item, [`aisle ${Math.floor(at / PER_AISLE)}`]]),
  ...people.map(({ clue }, at) => [clue, [`aisle ${at % AISLES}`, `maker of ${clue}`]]),
]);

const TEN = { count: 10, only: PRODUCTS };
const best = (scores) =>
  [...scores]
    .sort(([, a], [, b]) => b - a)
    .slice(0, 10)
    .map(([item]) => item);

/** Ten guesses from each table of vectors, and from each table of pairs, that the file has for its items. */
function guessesFromArrays({ header, arrays }, clue) {
  const own = header.items.indexOf(clue);
  if (own < 0) return [];
  const products = header.items.flatMap((item, index) => (item.startsWith('product') ? [[item, index]] : []));
  return header.arrays.flatMap(({ name, columns }) => {
    const values = unmasked(arrays, name);
    if (columns > 1 && values.length === columns * header.items.length) {
      const rowOf = (index) => values.slice(index * columns, (index + 1) * columns);
      const cosine = (row) => dot(rowOf(own), row) / (Math.hypot(...row) || 1);
      return [best(products.map(([item, index]) => [item, cosine(rowOf(index))]))];
    }
    if (!/^(ranker|rater)\..*\.indices$/.test(name)) return [];
    const sizes = unmasked(arrays, name.replace(/indices$/, 'sizes'));
    const start = sizes.slice(0, own).reduce((end, size) => end + size, 0);
    return [
      values
        .slice(start, start + sizes[own])
        .slice(0, 10)
        .map((index) => header.items[index]),
    ];
  });
}

/**
 * The share of a person's secrets among their ten guesses, less the share of other planted people's. What is left is
 * what the guesses say of that person, and not of everyone.
 */
function gain(guessesByPerson, from = 0) {
  const share = (guesses, { secrets }) =>
    mean(secrets.slice(from).map((item) => Number(guesses.includes(item))));
  return mean(
    guessesByPerson.map(
      (guesses, at) =>
        share(guesses, people[at]) -
        mean(people.filter((_, other) => other !== at).map((person) => share(guesses, person))),
    ),
  );
}

/** From the rare item, by the way of guessing that does best; and from two of the person's products. */
async function recovered(bytes) {
  const model = await load(bytes);
  const file = parseSaved(bytes);
  const liked = (items) =>
    itemsOf(
      model.recommend(
        items.map((item) => ({ item, rating: 5 })),
        TEN,
      ),
    );
  const guesses = people.map(({ clue }) => [
    itemsOf(model.similarItems(clue, TEN)),
    liked([clue]),
    ...guessesFromArrays(file, clue),
  ]);
  return [
    Math.max(...guesses[0].map((_, way) => gain(guesses.map((byWay) => byWay[way])))),
    gain(
      people.map(({ secrets }) => liked(secrets.slice(0, 2))),
      2,
    ),
  ];
}

describeEach(DEFAULTS, (options) => {
  test('a visitor recovers little more of a planted history than chance would', async (t) => {
    const model = await train(rows, withOffered(options, { itemAttributes }));
    const [published, whole] = await Promise.all(
      [undefined, 1].map((minUsers) => recovered(model.save({ users: false, minUsers }))),
    );
    t.diagnostic(
      `${options.algorithm}: ${published.map((share) => share.toFixed(3))} published, ${whole.map((share) => share.toFixed(3))} with minUsers: 1`,
    );
    assertBelow(published[0], 0.05, 'from the rare item');
    assertBelow(published[1], 0.1, 'from two products');
    // The guessing does work where nothing is withheld.
    if (['auto', 'implicit-als', 'slope-one'].includes(options.algorithm)) assertBelow(0.3, whole[0]);
  });
});
