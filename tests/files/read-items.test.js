import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { train } from 'latentrec';
import { readItems } from 'latentrec/csv';
import { errorOf, lines } from '../support/files.js';

const titlesOf = async (source, options) => Object.fromEntries((await readItems(source, options)).titles);

describe('the same titles, however they were saved', () => {
  const files = {
    MovieLens: 'movieId,title,genres\n1,"Fly, The",Horror|Drama\n2,Up,',
    'no header': '1::Fly, The::Horror|Drama\n2::Up::',
    'bars, and more columns': '1|Fly, The|01-Jan-1986||0|1\n2|Up|01-Jan-2009||1|0',
    'a brand before the name': 'product_id,brand_name,product_name\n1,Acme,"Fly, The"\n2,Acme,Up',
    'the id last, under a title': 'Our range\nName;Price;SKU\nFly, The;3,50;1\nUp;2;2',
    'a bare name beside an id': 'id,product\n1.0,"Fly, The"\n2.0,Up',
    'an export with repeats': 'InvoiceNo,StockCode,Description\n7,1,\n8,1,"Fly, The"\n8,2,Up\n9,2,damaged',
    'JSON records': '[{"id":1,"title":"Fly, The"},{"id":2,"title":"Up"}]',
    'JSON by id': '{"1":{"name":"Fly, The"},"2":{"name":"Up"}}',
    'JSON titles by id': '{"1":"Fly, The","2":"Up"}',
  };
  for (const [name, text] of Object.entries(files))
    test(name, async () => assert.deepEqual(await titlesOf(text), { 1: 'Fly, The', 2: 'Up' }));
});

test('a stray quote swallows no names', async () => {
  const text = lines('id\tname\turl', '1\t"Odd Bob" Smith\tu', '2\tPlain\tu', '3\tSix Foot 2"\tu');
  assert.deepEqual(await titlesOf(text), { 1: '"Odd Bob" Smith', 2: 'Plain', 3: 'Six Foot 2"' });
});

describe('text and attributes', () => {
  const text = lines(
    'sku,name,description,brand,tags,price',
    'a,Tent,Sleeps two,"Hill, Inc","camp, rain",90',
    'b,Mug,,NULL,camp,4',
  );

  test('are found by name', async () => {
    const { itemText, itemAttributes, layout } = await readItems(text);
    assert.deepEqual(Object.fromEntries(itemText), { a: 'Tent\nSleeps two', b: 'Mug' });
    assert.deepEqual(Object.fromEntries(itemAttributes), {
      a: ['brand:Hill, Inc', 'tags:camp', 'tags:rain'],
      b: ['tags:camp'],
    });
    assert.deepEqual(layout.columns.title, { position: 1, name: 'name' });
    assert.deepEqual(layout.unread, [{ position: 5, name: 'price' }]);
  });

  test('or are chosen', async () => {
    const items = await readItems(text, { columns: { title: null, text: 'description', attributes: [5] } });
    assert.deepEqual([items.titles, items.itemText, items.itemAttributes].map(Object.fromEntries), [
      {},
      { a: 'Sleeps two' },
      { a: ['90'], b: ['4'] },
    ]);
  });

  test('come from JSON arrays, and from several rows', async () => {
    for (const source of ['{"a":["x","y"]}', 'item_id,tag\na,x\na,y\na,x'])
      assert.deepEqual([...(await readItems(source)).itemAttributes], [['a', ['x', 'y']]]);
  });

  test('add items to a model', async () => {
    const { itemAttributes } = await readItems(text);
    assert.ok((await train({ ann: { a: null } }, { itemAttributes })).hasItem('b'));
  });
});

describe('refusals', () => {
  test('Latin-1 is never garbled', async () => {
    const bytes = Buffer.from('id,title\n1,Café', 'latin1');
    assert.equal((await errorOf(readItems(bytes))).option, 'encoding');
    assert.deepEqual(await titlesOf(bytes, { encoding: 'latin1' }), { 1: 'Café' });
  });

  test('a picture is no catalogue in any encoding', async () => {
    const png = Buffer.from('\x89PNG\r\n\x1a\n\0\0\0\rIHDR,a\n1,b', 'latin1');
    for (const encoding of ['utf-8', 'latin1'])
      await assert.rejects(readItems(png, { encoding }), /is not .* text/);
  });

  test('nor are ratings', async () => {
    for (const text of ['userId,movieId,rating\n1,2,3', '1\t2\t3\n1\t3\t4'])
      await assert.rejects(readItems(text), /no title column/);
  });

  test('each suggestion reads the file', async () => {
    const cases = {
      'id,sku,title\n1,a,Up': [{ 1: 'Up' }, { a: 'Up' }],
      'sku,price,wording\na,3,Up': [{ a: 'Up' }],
      'ref,title\na,Up': [{ a: 'Up' }, { Up: 'Up' }],
    };
    for (const [text, readings] of Object.entries(cases)) {
      const { suggestions } = await errorOf(readItems(text));
      assert.deepEqual(
        await Promise.all(suggestions.map(({ options }) => titlesOf(text, options))),
        readings,
      );
    }
  });

  test('a row without an id is an error, or is skipped', async () => {
    const text = 'id,title\n1,Up\n,Lost';
    await assert.rejects(readItems(text), /Line 3: the item is blank/);
    assert.equal((await readItems(text, { skipInvalid: true })).skipped.count, 1);
  });
});
