import assert from 'node:assert/strict';
import { test } from 'node:test';
import { evaluate, split, train } from 'latentrec';
import { readRatings } from 'latentrec/csv';
import { assertSameFit, assertSameModel, assertSound } from '../support/assertions.js';
import { itemsOf, planted, rowsOf, stars } from '../support/data.js';
import { DEFAULTS, describeEach } from '../support/variants.js';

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

// Ids with gaps, in no order, and with repeated pairs.
const NUMBERED = planted({ users: 30, items: 20 }).rows.map((row, at) => ({
  ...row,
  user: (7 * row.user) % 61,
  item: 3 * (row.item % 17),
  rating: Math.round(Math.abs(row.rating)),
  weight: 1 + (at % 3),
}));

const typed = (rows, Ids = Int32Array, Values = Float32Array) => {
  const { user, item, rating, weight, time } = columnsOf(rows);
  return {
    user: Ids.from(user),
    item: Ids.from(item),
    rating: Values.from(rating),
    weight: Values.from(weight),
    time: Float64Array.from(time, (ms) => ms / 1000),
  };
};

test('typed columns of whole ids train as rows do, and are left as they were', async () => {
  for (const options of [
    { algorithm: 'time-svd++' },
    { algorithm: 'mf', validation: 0.2 },
    { userAttributes: { 7: ['a'], 14: ['a'], 1: ['a'] }, itemAttributes: { 3: ['b'], 4: ['b'], new: ['b'] } },
  ]) {
    const expected = await train(NUMBERED, options);
    for (const types of [
      [],
      [Uint16Array, Uint8Array],
      [Uint32Array, Float64Array],
      [Float64Array, Int16Array],
    ]) {
      const columns = typed(NUMBERED, ...types);
      assertSameModel(await train(columns, options), expected);
      assert.deepEqual(columns, typed(NUMBERED, ...types));
    }
  }
});

test('typed columns may hold any id, and a fault in them is named', async () => {
  for (const user of [-1, 2e9]) {
    const rows = NUMBERED.with(9, { ...NUMBERED[9], user });
    assertSameModel(await train(typed(rows)), await train(rows));
  }
  for (const fault of [
    { rating: NaN },
    { rating: -Infinity },
    { rating: 1e12 + 1 },
    { weight: 0 },
    { time: NaN },
  ]) {
    const columns = typed(NUMBERED.with(9, { ...NUMBERED[9], ...fault }), Int32Array, Float64Array);
    await assert.rejects(train(columns), new RegExp(`Row 9 .*${Object.keys(fault)}`));
  }
});

test('typed columns that change once they are checked do not reach the model', async () => {
  const columns = typed(NUMBERED);
  // Attributes are read after the columns.
  const userAttributes = {
    get 7() {
      columns.user.fill(1e9);
      columns.rating.fill(NaN, 1);
      return ['a'];
    },
  };
  assertSameModel(
    await train(columns, { userAttributes }),
    await train(NUMBERED, { userAttributes: { 7: ['a'] } }),
  );
});

test('a number too large to be exact is refused, and a BigInt is its digits', async () => {
  const [big, next] = [2n ** 60n, 2n ** 60n + 1n];
  await assert.rejects(train(rowsOf([Number(big), 'a'])), /Row 0.*user.*a string/);
  for (const data of [rowsOf([big, 7n], [next, 8]), { user: BigInt64Array.of(big, next), item: ['7', 8] }]) {
    const model = await train(data);
    assert.deepEqual(model.users, [`${big}`, `${next}`]);
    assert.deepEqual([itemsOf(model.recommend(big)), itemsOf(model.recommend([8n]))], [[8], ['7']]);
  }
});

test('a rating under another name is refused, not taken for a click', async () => {
  const rows = [{ user: 'a', item: 'x', stars: 1 }];
  await assert.rejects(train(rows), /Row 0.*"stars".*name it rating/);
  const model = await train(rows.map((row) => ({ ...row, rating: null })));
  assert.throws(() => model.recommend(rows), /"stars"/);
  assert.deepEqual(model.recommend(model.recommend([])), []);
});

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
    Number.MAX_SAFE_INTEGER,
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
  assertSameFit(await train([first, ...ROWS, last]), await train([...ROWS, last]));
});

test('repeated unrated rows add their weights, in training and in a history', async () => {
  const options = { algorithm: 'implicit-als' };
  const play = { user: 'a', item: 'film-1' };
  const [apart, together] = [[play, { ...play, weight: 2.5 }], [{ ...play, weight: 3.5 }]];
  const model = await train([...ROWS, ...apart], options);
  assertSameFit(model, await train([...ROWS, ...together], options));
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
