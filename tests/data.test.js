import assert from 'node:assert/strict';
import { test } from 'node:test';
import { evaluate, split, train } from 'latentrec';
import { readRatings } from 'latentrec/csv';
import { assertSameModel, assertSound } from './support/assertions.js';
import { itemsOf, rowsOf, stars } from './support/data.js';
import { DEFAULTS, describeEach } from './support/variants.js';

const DATED = stars({ users: 20, items: 15 });
const ROWS = DATED.map(({ user, item, rating }) => ({ user, item, rating }));

const columnsOf = (rows) =>
  Object.fromEntries(Object.keys(rows[0]).map((name) => [name, rows.map((row) => row[name])]));

/** The same rows in each form. They are functions, because an iterator can be read only once. */
const FORMS = {
  iterator: () => ROWS.values(),
  columns: () => columnsOf(ROWS),
  'typed columns': () => ({ ...columnsOf(ROWS), rating: Float32Array.from(columnsOf(ROWS).rating) }),
  nested: () =>
    ROWS.reduce((all, { user, item, rating }) => ({ ...all, [user]: { ...all[user], [item]: rating } }), {}),
  'rows with other fields and nulls': () =>
    ROWS.map((row) => ({ ...row, weight: null, time: null, note: 'x' })),
  file: () => readRatings(['user,item,rating', ...ROWS.map((row) => Object.values(row).join())].join('\n')),
};

describeEach(DEFAULTS, (options) => {
  test('every form of the same rows trains the same model', async () => {
    const expected = await train(ROWS, options);
    for (const form of Object.values(FORMS)) assertSameModel(await train(await form(), options), expected);
    const { training } = split(DATED);
    assertSameModel(await train(training, options), await train([...training], options));
    assertSameModel(await train(columnsOf(DATED), options), await train(DATED, options));
  });

  test('numbers and the strings that spell them are one id, however large', async () => {
    const model = await train(
      rowsOf([7, 3, 5], ['7', 4e9, 1], ['007', '3', 2], ['8', 4e9, 4], [8, 3, 4]),
      options,
    );
    assert.deepEqual(model.users, [7, '8', '007']);
    assert.deepEqual(model.items, [3, 4e9]);
    assert.deepEqual(model.recommend('7', { includeSeen: true }), model.recommend(7, { includeSeen: true }));
    assert.deepEqual(itemsOf(model.recommend('007', { only: ['4000000000'] })), [4e9]);
  });
});

for (const [name, form] of Object.entries(FORMS)) {
  test(`predictMany, evaluate, split and update take: ${name}`, async () => {
    const [model, expected] = await Promise.all([0, 1].map(() => train(ROWS.slice(0, 60))));
    assert.deepEqual(model.predictMany(await form()), model.predictMany(ROWS));
    assert.deepEqual(await evaluate(model, await form()), await evaluate(model, ROWS));
    assert.deepEqual([...split(await form()).testing], [...split(ROWS).testing]);
    model.update(await form());
    expected.update(ROWS);
    assertSameModel(model, expected);
  });
}

test('odd ids are ordinary ones', async () => {
  const ids = [
    '__proto__',
    'constructor',
    'user',
    'item',
    'length',
    'then',
    ' ',
    '1e3',
    '1.0',
    1,
    -1,
    0.5,
    1e21,
    '🎬',
    '\ud800',
  ];
  const model = await train(ids.flatMap((user, at) => rowsOf([user, user, 5], [user, ids.at(at - 1), 1])));
  assert.deepEqual(new Set(model.users), new Set(ids));
  assertSound(model, [1, 5]);
  const nested = await train(JSON.parse('{ "user": { "item": 5 }, "__proto__": { "rating": null } }'));
  assert.deepEqual(
    [nested.users, nested.items],
    [
      ['__proto__', 'user'],
      ['item', 'rating'],
    ],
  );
});

test('every spelling of a time is the same time', async () => {
  const options = { algorithm: 'time-svd++', epochs: 3 };
  const expected = await train(DATED, options);
  for (const spell of [
    (date) => date,
    (date) => date.getTime() / 1000,
    (date) => date.toISOString(),
    (date) => date.toISOString().slice(0, 10),
    (date) => date.toISOString().slice(0, 19),
    (date) => `${date.toISOString().slice(0, 10)} 05:30+05:30`,
  ]) {
    assertSameModel(
      await train(
        DATED.map((row) => ({ ...row, time: spell(new Date(row.time)) })),
        options,
      ),
      expected,
    );
  }
});

test('without times, a repeated pair keeps its last rating', async () => {
  const [first, last] = rowsOf(['a', 'film-1', 1], ['a', 'film-1', 5]);
  assertSameModel(await train([first, ...ROWS, last]), await train([...ROWS, last]));
});

test('repeated unrated rows add their weights, in training and in a history', async () => {
  const options = { algorithm: 'implicit-als' };
  const play = { user: 'a', item: 'film-1' };
  const [apart, together] = [[play, { ...play, weight: 2.5 }], [{ ...play, weight: 3.5 }]];
  const model = await train([...ROWS, ...apart], options);
  assertSameModel(model, await train([...ROWS, ...together], options));
  assert.deepEqual(model.recommend(apart), model.recommend(together));
  assert.notDeepEqual(model.recommend(apart), model.recommend([play]));
});

test('a later click does not erase a rating', async () => {
  const model = await train(ROWS);
  const [dislike, click] = [
    { item: 'film-1', rating: 1, time: 1 },
    { item: 'film-1', time: 2 },
  ];
  assert.deepEqual(model.recommend([dislike, click]), model.recommend([dislike]));
});

test('attributes may be a Map, and add the ids that only they name', async () => {
  const itemAttributes = { 'film-1': ['Comedy'], unseen: ['Comedy'] };
  const model = await train(ROWS, { itemAttributes });
  assert.ok(model.hasItem('unseen'));
  assertSameModel(await train(ROWS, { itemAttributes: new Map(Object.entries(itemAttributes)) }), model);
});
