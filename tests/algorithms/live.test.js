// The quality of lists from a model that has been updated and not retrained.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { evaluate, split, train } from 'latentrec';
import { assertBelow } from '../support/assertions.js';
import { DAY, itemsOf, mean, movieLens, random, range, shuffled, START } from '../support/data.js';

const AISLES = 30;
const aisleOf = (aisle) => range(12).map((at) => `aisle-${aisle}-${at}`);
const basket = (user, items, day) => items.map((item) => ({ user, item, time: START + day * DAY }));
const SHOP = range(3000).flatMap((user) =>
  basket(user, shuffled(aisleOf(user % AISLES), user + 1).slice(0, 4), user % 97),
);
const TAGS = Object.fromEntries(
  range(AISLES).flatMap((aisle) => aisleOf(aisle).map((item) => [item, [`aisle ${aisle}`]])),
);

/** The share of `people` whose top ten has an item that `isWanted`. */
const reach = (model, people, isWanted) =>
  mean(people.map((who) => Number(itemsOf(model.recommend(who)).some(isWanted))));

/** The model after `update`, and after retraining. */
async function updated(rows, added) {
  const model = await train(rows);
  model.update(added);
  return [model, await model.retrain()];
}

for (const algorithm of ['auto', 'implicit-als', 'nmf']) {
  test(`${algorithm}: items that update adds neither take over nor make lists worse`, async () => {
    const ratings = movieLens('ratings');
    const { training, testing } = split(ratings);
    const rows = [...training].sort((a, b) => a.time - b.time).map((row) => ({ ...row, time: undefined }));
    const [first, rest] = [rows.slice(0, rows.length / 4), rows.slice(rows.length / 4)];
    const old = new Set(itemsOf(first));
    const [model, without] = [await train(first, { algorithm }), await train(first, { algorithm })];
    model.update(rest);
    without.update(rest.filter(({ item }) => old.has(item)));
    const share = async (each) =>
      mean(itemsOf((await each.recommendMany(each.users)).flat()).map((item) => Number(!old.has(item))));
    const [found, retrained] = [await share(model), await share(await model.retrain())];
    assert.ok(
      found > retrained / 5 && found < 2 * retrained,
      `added items have ${found} of the places, and ${retrained} after retraining`,
    );
    const ndcg = async (each) => (await evaluate(each, testing, { relevantFrom: 4 })).ndcg;
    assertBelow(0.97 * (await ndcg(without)), await ndcg(model), 'NDCG');
  });
}

test('an item that training saw once reaches most of the same people when it gains 600 buyers', async () => {
  const fans = range(3000).filter((user) => user % AISLES < 8);
  const added = fans.slice(0, 600).flatMap((user) => basket(user, ['sleeper'], 98));
  const reaches = (await updated([...SHOP, ...basket(29, ['sleeper'], 3)], added)).map((model) =>
    reach(model, fans.slice(600), (item) => item === 'sleeper'),
  );
  assert.ok(reaches[1] > 0.5 && reaches[0] > reaches[1] / 2, `${reaches}`);
});

test('a new department reaches those who have begun to shop in it, and few others', async () => {
  const added = range(1000).flatMap((at) =>
    basket(`new-${at}`, shuffled(aisleOf('new'), at + 1).slice(0, 4), 98),
  );
  const isNew = (item) => item.startsWith('aisle-new');
  const [model, retrained] = await updated(SHOP, added);
  const share = (each, people) =>
    mean(
      people.flatMap((who) => itemsOf(each.recommend(who, { count: 5 })).map((item) => Number(isNew(item)))),
    );
  for (const people of [aisleOf('new').map((item) => [item]), range(50).map((at) => `new-${at}`)])
    assertBelow(0.8 * share(retrained, people), share(model, people), 'their places');
  assertBelow(share(model, range(200)), share(retrained, range(200)) + 0.1, "others' places");
});

test("an item's tags still count after its first click, and fade as rows come", async () => {
  const model = await train(SHOP, { itemAttributes: TAGS });
  model.update([], { itemAttributes: { fresh: ['aisle 0'] } });
  const placeIn = (aisle) =>
    itemsOf(model.recommend(aisleOf(aisle).slice(0, 3), { count: Infinity })).indexOf('fresh');
  const buy = (from, count) =>
    model.update(range(count).flatMap((at) => basket(1 + AISLES * (from + at), ['fresh'], 98)));
  assertBelow(placeIn(0), 12, 'untouched');
  buy(0, 1);
  assertBelow(placeIn(0), Math.min(12, placeIn(1)), 'after one click');
  buy(1, 60);
  assertBelow(placeIn(1), Math.min(12, placeIn(0) + 1), 'after many');
});

for (const [option, describe] of [
  ['itemAttributes', (topic) => [topic]],
  ['itemText', (topic) => `All about ${topic}`],
]) {
  test(`untouched items are most like those with like ${option}, from train or from update`, async () => {
    const options = {
      [option]: Object.fromEntries(
        range(12).map((at) => [`book-${at}`, describe(['bees', 'ships', 'jazz'][at % 3])]),
      ),
    };
    const [trained, later] = [await train(SHOP, options), await train(SHOP)];
    later.update([], options);
    for (const model of [trained, later]) {
      assert.deepEqual(itemsOf(model.similarItems('book-1', { count: 3 })).sort(), [
        'book-10',
        'book-4',
        'book-7',
      ]);
    }
  });
}

test('in a thousand categories of Zipf sizes, nearly everyone gets something from their own', async () => {
  const { below } = random();
  const homes = range(1000).flatMap((category) =>
    range(Math.ceil(3000 / (category + 1))).map(() => category),
  );
  const rows = homes.flatMap((category, user) =>
    range(5).map(() => ({ user, item: 20 * category + below(20) })),
  );
  const model = await train(rows);
  const lists = await model.recommendMany(model.users);
  const missed = lists.map((list, user) =>
    Number(!list.some(({ item }) => Math.floor(item / 20) === homes[user])),
  );
  assertBelow(mean(missed), 0.01, 'the share who get nothing');
});
