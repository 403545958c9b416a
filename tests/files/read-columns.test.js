import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { readRatings } from 'latentrec/csv';
import { brief, column, input, lines, read, refuses } from '../support/files.js';

describe('columns', () => {
  test('a blank rating in a list is an unrated interaction', async () => {
    const text = lines('user,item,rating', 'a,x,', 'a,y,NA', 'b,x', 'b,y,2');
    assert.deepEqual(await column('rating', text), [undefined, undefined, undefined, 2]);
  });

  test('counts are weights', async () => {
    for (const name of ['weight', 'count', 'Plays', 'Quantity', 'click_count'])
      assert.deepEqual(await read(lines(`userID\tartistID\t${name}`, '2\t5\t310')), [
        { user: '2', item: '5', weight: 310 },
      ]);
  });

  test("a shop's log is read by its ids, and the layout says so", async () => {
    const data = await readRatings(
      lines(
        'Export',
        'event_time,event_type,product_id,product_name,price,user_id,session_id',
        '2022-01-19 08:15:00 UTC,view,17,Kettle,19.99,u9,s1',
      ),
    );
    assert.deepEqual([...data], [{ user: 'u9', item: '17', time: new Date('2022-01-19T08:15Z') }]);
    assert.deepEqual(data.layout, {
      form: 'list',
      separator: ',',
      headerLine: 2,
      unread: [
        { position: 1, name: 'event_type' },
        { position: 3, name: 'product_name' },
        { position: 4, name: 'price' },
        { position: 6, name: 'session_id' },
      ],
      columns: {
        user: { position: 5, name: 'user_id' },
        item: { position: 2, name: 'product_id' },
        time: { position: 0, name: 'event_time' },
      },
    });
  });

  test('without a header, the layout has the positions in use', async () => {
    const { layout } = await readRatings('1 2\n3 4');
    const columns = { user: { position: 0, name: null }, item: { position: 1, name: null } };
    assert.deepEqual(layout, { form: 'list', separator: ' ', headerLine: null, columns, unread: [] });
  });

  test('ids that happen to be names do not make a header', async () => {
    assert.deepEqual(await column('item', lines('customer,book,5', 'a,x,3')), ['book', 'x']);
    assert.equal((await read(lines('u1,Up', 'u1,Rocky 2', 'u2,Apollo 13', 'u3,2012'))).length, 4);
  });

  test('the option takes names, positions and null', async () => {
    const expected = [{ user: 'a', item: 'x', weight: 3 }];
    const text = lines('Our log', 'Thing,Who was it,Score', 'x,a,3');
    assert.deepEqual(
      await read(text, { columns: { user: 'who was it', item: 'Thing', weight: 2 } }),
      expected,
    );
    assert.deepEqual(await read(text, { columns: { user: 1, item: 0, weight: 2 } }), expected);
    assert.deepEqual(await read('a,x,3', { columns: { weight: 2 } }), expected);
    assert.deepEqual(await read('a,x,view', { columns: { rating: null } }), [{ user: 'a', item: 'x' }]);
  });
});

describe('files that need no options', () => {
  const files = {
    'numbered-header.csv': ['11 501 4', '11 502 3', '12 501 5'],
    'event-value.csv': [
      '11 501 1 @2023-11-14T22:13:20.000Z',
      '11 502 10 @2023-11-14T22:15',
      '12 501 2 @2023-11-14T22:16:40.000Z',
    ],
    'date-before-item.csv': ['11 plums @2024-07-21', '12 oats @2024-01-05'],
    'unnamed-last-column.csv': ['11 Moon Farm x27', '11 Rail Baron x8'],
    'typed-header.inter': ['11 501 3 @2023-11-14T22:13:20.000Z', '12 501 5 @2023-11-14T22:15'],
    'rows.jsonl': ['u1 A1 4', 'u2 A1 2'],
    'microseconds.csv': ['u1 A1 @2023-11-14T22:13:20.123Z', 'u2 A2 @2023-11-14T22:15:00.123Z'],
    'nan-rating.csv': ['u1 A1', 'u2 A1 4'],
    'float-ids.csv': ['11 A1', '11 A2', '12 A1'],
    'no-break-space.csv': ['u1 Green Door', 'u2 Green Door'],
  };
  for (const [name, rows] of Object.entries(files))
    test(name, async () => assert.deepEqual(brief(await read(input(name))), rows));
});

describe('the header option', () => {
  test('under unknown names, the user and the item come first', async () => {
    assert.deepEqual(brief(await read(input('unknown-header.csv'), { header: true })), [
      'p1 t1',
      'p1 t2',
      'p2 t1',
    ]);
    assert.equal((await read(input('numbered-header.csv'), { header: true })).length, 3);
  });

  test('false makes data of a row of names', async () => {
    assert.deepEqual(brief(await read('user,item\na,x', { header: false })), ['user item', 'a x']);
  });
});

describe('a list of user columns', () => {
  test('an order is never the customer with the same number', async () => {
    const text = lines('order,customer,sku', '1,2,x', '2,,y', '2,NULL,z');
    const data = await readRatings(text, { columns: { user: ['customer', 'order'] } });
    assert.deepEqual(brief(data), ['2 x', 'order:2 y', 'order:2 z']);
    assert.deepEqual(data.layout.fallbackUsers, [{ position: 0, name: 'order' }]);
    assert.deepEqual(data.layout.unread, []);
  });
});

describe('events', () => {
  const text = lines(
    'user,item,action,qty',
    'a,x,view,',
    'a,x,purchase,2',
    'a,y,refund,-1',
    'b,y,constructor,1',
  );

  test('each kind has its weight, and the others are counted', async () => {
    const data = await readRatings(text, { events: { view: 1, purchase: 5 } });
    assert.deepEqual(brief(data), ['a x x1', 'a x x10']);
    const [{ reason, count, firstLine }] = data.skipped.reasons;
    assert.deepEqual([data.skipped.count, reason, count, firstLine], [2, 'unlisted event', 2, 4]);
  });

  test('need a column, and some row of a listed kind', async () => {
    await refuses('user,item\na,x', /no event column.*columns\.event/, { events: { view: 1 } });
    await refuses(text, /^Line 2: the event "view" has been given no weight/, { events: { View: 1 } });
    await refuses(text, /^events is missing/, { columns: { event: 'action' } });
    await refuses(text, /"view" in events is 0/, { events: { view: 0 } });
  });
});
