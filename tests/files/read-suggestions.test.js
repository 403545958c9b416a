import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { readRatings } from 'latentrec/csv';
import { brief, errorOf, HEADER, input, lines, read } from '../support/files.js';

const many = (count, row) => Array.from({ length: count }, (_, index) => row(index));

/** For each file, what each of its suggestions must give, in order. Several are the answers to a question. */
const FILES = {
  'index-column.csv': [['11 501 4', '11 502 3', '12 501 5']],
  'unknown-header.csv': [['p1 t1', 'p1 t2', 'p2 t1']],
  'missing-user-markers.csv': [
    [
      'session_id:1 501',
      'session_id:1 502',
      'session_id:2 777',
      'session_id:3 778',
      'session_id:4 779',
      '42 501',
    ],
  ],
  'formula-ids.csv': [['u1 0000000011 4', 'u2 0000000011 5']],
  'minus-one-is-unrated.csv': [['11 501', '11 502 8', '12 501 9', '12 503', '13 502 7']],
  'time-second.csv': [
    ['1 300000001 @2024-04-07T10:00', '1 300000002 @2024-04-07T10:05', '2 300000001 @2024-04-07T11:00'],
  ],
  'headerless-grid.csv': [
    ['3 1 -7.5', '3 2 8.5', '3 4 4.1', '4 1 4', '4 2 -0.2', '4 3 6.3', '4 5 1.5', '2 3 9', '2 4 9.2'],
  ],
  'guests-and-returns.csv': [['11 A1 x2', 'InvoiceNo:3 A2 x1', '12 A2 x3']],
  'backslash-quote.csv': [['11 B1 5', '12 B1 8']],
  'baskets.csv': [['1 plums', '1 oats', '1 tea', '2 oats', '2 jam', '3 tea']],
  'user-then-items.txt': [
    ['1 501', '1 502', '1 503', '1 504', '1 505', '2 502', '2 506', '3 501', '3 503', '3 507'],
  ],
};

const TEXTS = {
  'times in third place': ['a,x,1704412800', ['a x @2024-01-05']],
  'a rating after the time': [
    'a,x,2024-01-05,4\nb,x,2024-01-06,2',
    ['a x 4 @2024-01-05', 'b x 2 @2024-01-06'],
  ],
  'words in third place': [
    '7,501,9001,pv,1704412800\n7,502,9001,buy,1704499200',
    ['7 501 @2024-01-05', '7 502 @2024-01-06'],
  ],
  'a place between the time and the item': [
    '7,2024-01-05,30.2,-97.7,501\n7,2024-01-06,130.1,-197.5,502',
    ['7 501 @2024-01-05', '7 502 @2024-01-06'],
  ],
  'orders and no customers': ['id,sku,order_id,qty\n1,x,70,2\n2,y,70,1', ['70 x x2', '70 y x1']],
  'an unknown name for the item': [
    'user,when,thing,pts\na,2024-01-05,x,3\na,2024-01-06,y,4',
    ['a x 3 @2024-01-05', 'a y 4 @2024-01-06'],
  ],
  'unknown names after an index': [',playlist,uri\n0,p1,t1\n1,p1,t2', ['p1 t1', 'p1 t2']],
  'unknown keys': ['[{"a":"p1","b":"t1"},{"a":"p1","b":"t2"}]', ['p1 t1', 'p1 t2']],
  'a grid with an unknown corner': ['Name,Up,Heat\nann,,3\nbob,4,', ['ann Heat 3', 'bob Up 4']],
  'orders with several columns of small numbers': [
    'order_id,sku,add_to_cart_order,reordered\n2,x,1,1\n2,y,2,0',
    ['2 x', '2 y'],
  ],
  'an event that is no sign of interest': [
    'user,item,event\na,x,add to cart\na,y,view\na,x,remove_from_cart',
    ['a x x1', 'a y x1'],
  ],
  'a label that cannot be a count': ['user,item,page,label\na,x,home,0', ['a x 0'], ['a x']],
  'one stray 99': [`${HEADER}\na,x,4\na,y,99`, ['a x 4', 'a y']],
  "a spreadsheet's day numbers": [`${HEADER}\na,x,4,44580`, ['a x 4']],
  'a grid of 0 and 1 at first': [
    lines(',x,y', ...many(100, (user) => `u${user},1,0`), 'v,0,3'),
    [...many(100, (user) => `u${user} x 1`), 'v y 3'],
  ],
  'a full grid with zeros': [',x,y\na,5,0\nb,0,3', ['a x 5', 'b y 3'], ['a x 5', 'a y 0', 'b x 0', 'b y 3']],
  'mostly zeros': [
    lines(HEADER, 'b,y,8', ...many(20, () => 'a,x,0')),
    ['b y 8', ...many(20, () => 'a x')],
    ['b y 8', ...many(20, () => 'a x 0')],
  ],
  'an unknown name for numbers': ['user,item,pts\na,x,3', ['a x 3'], ['a x x3'], ['a x']],
  'large numbers in third place': ['a\tx\t310', ['a x 310'], ['a x x310'], ['a x']],
  'two rating columns': ['user,item,rating,score\na,x,1,2', ['a x 1'], ['a x 2']],
  'a row of 0, 1, 2': ['0,1,2\n5,6,3', ['5 6 3'], ['0 1 2', '5 6 3']],
  'two separators': ['a|1,x\nb|2,y', ['a|1 x', 'b|2 y'], ['a 1,x', 'b 2,y']],
  'day or month first': [`${HEADER}\na,x,,01/02/2024`, ['a x @2024-02-01'], ['a x @2024-01-02']],
  'baskets, or users first': [
    'ann,tea,jam\nbob,oats',
    ['1 ann', '1 tea', '1 jam', '2 bob', '2 oats'],
    ['ann tea', 'ann jam', 'bob oats'],
  ],
};

/** The options that a message spells out, as someone would paste them. */
const pastedFrom = ({ message, problem }) =>
  (message.slice(problem.length).match(/\{(?:[^{}]|\{[^{}]*\})*\}/g) ?? []).map((code) => eval(`(${code})`));

async function checkSuggestions(source, readings, given) {
  const error = await errorOf(readRatings(source, given));
  const suggested = error.suggestions.map(({ options }) => options);
  assert.deepEqual(pastedFrom(error), suggested);
  const found = await Promise.all(suggested.map((options) => read(source, { ...given, ...options })));
  assert.deepEqual(found.map(brief), readings, error.message);
}

describe('every suggestion, pasted back, gives the reading that it promises', () => {
  for (const [name, readings] of Object.entries(FILES))
    test(name, () => checkSuggestions(input(name), readings));
  for (const [name, [text, ...readings]] of Object.entries(TEXTS))
    test(name, () => checkSuggestions(text, readings));

  test("beside the caller's own columns, with a quote in a name", () =>
    checkSuggestions(`Chef's,dish,customer,order\n3,x,,7`, [['order:7 x 3']], {
      columns: { item: 'dish', rating: "Chef's" },
    }));
});

test('with skipInvalid alone, the count says how guests could be kept', async () => {
  const file = input('guests-and-returns.csv');
  const { reasons } = (await readRatings(file, { skipInvalid: true })).skipped;
  assert.deepEqual(
    reasons.map(({ reason, count }) => [reason, count]),
    [
      ['invalid weight', 2],
      ['blank user', 1],
    ],
  );
  const kept = await readRatings(file, { skipInvalid: true, ...reasons[1].suggestion.options });
  assert.deepEqual([kept.length, kept.skipped.count], [3, 2]);
});
