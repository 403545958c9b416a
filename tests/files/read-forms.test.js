import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { train } from 'latentrec';
import { readRatings } from 'latentrec/csv';
import { brief, column, input, lines, read, refuses, ROWS } from '../support/files.js';

const UNDATED = ROWS.map(({ user, item, rating }) => ({ user, item, rating }));

describe('grids', () => {
  test('a blank cell is no interaction', async () => {
    for (const corner of ['', 'User', 'user/item'])
      assert.deepEqual(await read(lines(`${corner},"Fly, The",0042`, 'zoé,3.5,0', 'raj,,-1')), UNDATED);
  });

  test('items may run down the side', async () => {
    const data = await readRatings(lines('Film;zoé;raj', 'Fly, The;3,5;NA', '0042;0;-1'));
    assert.deepEqual([...data], UNDATED);
    assert.deepEqual(data.layout, {
      form: 'grid',
      separator: ';',
      headerLine: 1,
      unread: [],
      columns: { item: { position: 0, name: 'Film' } },
    });
  });

  test('in a grid of 0 and 1, a zero is no interaction', async () => {
    const data = await readRatings(input('zero-one-grid.csv'));
    assert.deepEqual(brief(data), ['ann A', 'ann B', 'bob A', 'bob B', 'bob C', 'cat D']);
    assert.equal((await train(data)).recommend('ann')[0].item, 'C');
  });

  test('beside blanks, 0 and 1 are thumbs', async () => {
    assert.deepEqual(brief(await read(lines(',x,y', 'a,1,0', 'b,,1'))), ['a x 1', 'a y 0', 'b y 1']);
  });

  test('users may be numbered', async () => {
    assert.deepEqual(brief(await read(lines(',x,y', '1,4,2', '2,3,5'))), [
      '1 x 4',
      '1 y 2',
      '2 x 3',
      '2 y 5',
    ]);
  });

  test('form and columns say which way a grid runs', async () => {
    const data = await read(lines('Dish,ann,bob', 'soup,4,'), { form: 'grid', columns: { item: 0 } });
    assert.deepEqual(brief(data), ['ann soup 4']);
  });

  test('a faulty row is skipped whole', async () => {
    const data = await read(lines(',x,y', 'a,1,fine', 'b,2,'), { skipInvalid: true });
    assert.deepEqual(brief(data), ['b x 2']);
  });

  test('without a header, the first column must be ids', () =>
    refuses(lines('5,3,1', '5,2,2'), /^Line 2: "5" starts two rows/, { form: 'grid', header: false }));

  test('totals, repeated columns and words are refused', async () => {
    await refuses(lines(',x,y', 'a,1,2', 'Total,1,2'), /^Line 3: "Total"/);
    await refuses(lines(',x,Average', 'a,1,1'), /^Line 1: "Average"/);
    await refuses(lines(',x,x', 'a,1,2'), /^Line 1: two columns are named "x"/);
    await refuses(lines(',x,y', 'a,1,fine'), /^Line 2: .*"y".*"fine"/);
  });
});

describe('baskets', () => {
  test('a line may have one item, and an item spaces', async () => {
    const text = lines('whole milk', 'brown bread', 'oat cakes,whole milk');
    assert.deepEqual(await column('item', text, { form: 'baskets' }), [
      'whole milk',
      'brown bread',
      'oat cakes',
      'whole milk',
    ]);
  });

  test('a header is skipped when there is said to be one', async () => {
    const text = lines('who,first,second', 'ann,tea,jam', 'bob,,tea');
    assert.deepEqual(brief(await read(text, { form: 'user-then-items', header: true })), [
      'ann tea',
      'ann jam',
      'bob tea',
    ]);
  });

  test('have no columns to choose', () =>
    refuses('a,b', /^Only a list/, { form: 'baskets', columns: { time: 1 } }));
});

describe('JSON', () => {
  const records = [
    { user: 'ann', item: 7, rating: 4.5 },
    { user: 'bob', item: 'Up', rating: null },
  ];
  const files = {
    'an array': JSON.stringify(records, null, 2),
    lines: lines(...records.map((record) => JSON.stringify(record)), ''),
    'an object around an array': JSON.stringify({ total: 2, data: records }),
    columns: '{"userId":["ann","bob"],"movieId":[7,"Up"],"stars":[4.5,null]}',
    "a data frame's columns":
      '{"user":{"0":"ann","1":"bob"},"item":{"0":7,"1":"Up"},"rating":{"0":4.5,"1":null}}',
    'ratings by user': '{"ann":{"7":4.5},"bob":{"Up":null}}',
    'histories by user': '{"ann":[{"item":7,"rating":4.5}],"bob":["Up"]}',
    'nested keys': '[{"user":{"id":"ann"},"sku":7,"score":4.5},{"user":{"id":"bob"},"sku":"Up"}]',
    orders:
      '[{"customer":"ann","line_items":[{"sku":7,"rating":4.5}]},{"customer":"cy","line_items":[]},{"customer":"bob","line_items":[{"sku":"Up"}]}]',
    'arrays of cells': '[["ann",7,4.5],["bob","Up"]]',
  };
  for (const [name, text] of Object.entries(files))
    test(name, async () => assert.deepEqual(brief(await read(text)), ['ann 7 4.5', 'bob Up']));

  test('one record, and one history', async () => {
    for (const text of [
      '{"user":"a","item":"x"}',
      '[{"user":"a","items":["x"]}]',
      '{"a":[{"item":"x"}],"b":[]}',
    ])
      assert.deepEqual(brief(await read(text)), ['a x']);
  });

  test('a key counts however late it first comes', async () => {
    const data = await readRatings(
      `${'{"user":"a","item":"x"}\n'.repeat(2000)}{"user":"b","item":"x","rating":2,"ip":"h"}`,
    );
    assert.equal(brief(data).at(-1), 'b x 2');
    assert.deepEqual(data.layout.unread, [{ position: 3, name: 'ip' }]);
    assert.equal(data.layout.separator, null);
  });

  test('faults have their line or record', async () => {
    await refuses('{"user":"a","item":"x"}\n\n{"user":"a",', /^Line 3: this is not valid JSON/);
    await refuses('[{"user":"a","item":"x"},{"user":"a"}]', /^Record 2: the item is blank/);
    await refuses('[{"user":9007199254740993,"item":"x"}]', /^Record 1: .*lost digits/);
    await refuses('[{"user":"a","item":"x"}', /starts as JSON, but is not valid/);
    await refuses('[]', /no records/);
  });
});
