import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { train } from 'latentrec';
import { FileError, readRatings } from 'latentrec/csv';
import { BODY, CLEAN, errorOf, HEADER, input, lines, refuses } from '../support/files.js';

describe('refusals name the line, the value and the fix', () => {
  const cases = {
    'a word for a rating': [
      lines(HEADER, '"a\r\nb",x,1', '', 'a,x,great'),
      /^Line 5: the rating column is "great"/,
    ],
    'a huge rating': [lines(HEADER, 'a,x,1e999'), /^Line 2: the rating column is "1e999"/],
    'a negative weight': [lines('user,item,qty', 'a,x,-2'), /^Line 2: the weight column .*"-2".*above 0/],
    'a missing item': [`${CLEAN}Total,,2.5`, /^Line 5: the item is blank/],
    'an unquoted comma': [lines('user,item,rating', 'a,x,4,5'), /^Line 2: .*4 cells.*quotes/],
    'a split decimal comma': [lines('a,x,4,5', 'a,y,3'), /^Line 1: .*"4", "5".*columns/],
    'an unclosed quote': [`${CLEAN}a,"x,1\nb,y,2`, /^Line 5: a quote/],
    'text after a quote': [`${CLEAN}a,"x" y,1\nb,"y",2`, /^Line 5: a quote/],
    'an endless row': [`${CLEAN}a,"${'x'.repeat(1_100_000)}`, /^Line 5: the row runs past/],
    'two candidates': [lines('user,item,rating,score', 'a,x,1,2'), /^Line 1: .*"rating".*"score".*columns/],
    'unknown names': [lines('foo,bar,baz', '1,2,3'), /^Line 1: there is no user column among "foo".*columns/],
    'an unknown item name': [lines('user,thing,pts', '1,20,3'), /^Line 1: there is no item column/],
    'a list with a blank corner': [lines(',u,i,rating', '0,1,2,3'), /^Line 1: there is no user column/],
    'an unknown rating name': [lines('user,item,pts,text', 'a,x,3,ok'), /^Line 1: .*"pts".*rating: 'pts'/],
    'times in third place': [lines('a,x,1642550400'), /^Line 1: there is no header.*time: 2/],
    'a note without a header': [lines('Saved on,2022-12-01', ...BODY), /^Line 1: .*note.*header/],
    'two possible separators': [lines('a|1,x', 'b|2,y'), /^Line 1: .*"," or by "\|".*separator/],
    'UTF-16 read as UTF-8': [Buffer.from('a,x\nb,y', 'utf16le'), /not UTF-8.*utf-16le.*encoding/],
    "a file's name": ['ratings.csv', /^Line 1: "ratings.csv".*not its name/],
    'blocks of rows under an id': [input('item-blocks.txt'), /^Line 1: "501:" .*in each row\.$/],
    'a catalogue': [
      lines('movieId,title,genres', '1,Up,Comedy', '2,Heat,Crime'),
      /^Line 1: .*catalogue[^{]*$/,
    ],
    'mostly faulty rows, which are not to be skipped': [
      lines(HEADER, 'a,x,1', 'a,y,good', 'b,x,bad'),
      /2 rows like it\.$/,
    ],
    'a grid under two headers, which is not baskets': [
      lines('Who,Stars', ',x,y,z', 'a,4.5,,3', 'b,2,5'),
      /^(?!.*baskets)/,
    ],
    'a grid without its users': [lines('x,y,z', '4.5,,3', '2,5,', ',1,3'), /no user column[^{]*$/],
    'a comment between spaces': [lines('# user item rating', '1 2 3'), /^Line 1: .*comment/],
    'several items in a cell': [lines('order,items', '1,"tea, jam"', '2,tea'), /no user column[^{]*$/],
    'only a header': [HEADER, /^Line 1: .*no rows/],
    'an empty file': ['\n', /no rows/],
  };
  for (const [name, [source, message]] of Object.entries(cases)) test(name, () => refuses(source, message));

  test('bad arguments', async () => {
    await refuses(42, /is 42, but must be its text/);
    await refuses(CLEAN, /no option "delimiter".*columns, .*separator/, { delimiter: ',' });
    await refuses(CLEAN, /^encoding is "runes"/, { encoding: 'runes' });
    await refuses(CLEAN, /^dateOrder is "uk".*"dmy"/, { dateOrder: 'uk' });
    await refuses(CLEAN, /^form is "table"/, { form: 'table' });
    await refuses(CLEAN, /^unrated is 0/, { unrated: 0 });
    await refuses(CLEAN, /^skipInvalid is "yes"/, { skipInvalid: 'yes' });
    await refuses(CLEAN, /^columns.user is \[\]/, { columns: { user: [] } });
    await refuses(CLEAN, /no option "stars"/, { columns: { stars: 2 } });
    await refuses(CLEAN, /^columns.user is -1/, { columns: { user: -1 } });
    await refuses(CLEAN, /item is to be at position 4.*0 to 3/, { columns: { item: 4 } });
    await refuses(CLEAN, /no column named "sku" among "user"/, { columns: { item: 'sku' } });
    await refuses(CLEAN, /another field has that column/, { columns: { user: 0, item: 'user' } });
  });

  test('a file over the limit is refused unread', async () => {
    const blob = new Blob([]);
    Object.defineProperties(blob, { size: { value: 500_000_001 }, arrayBuffer: { value: assert.fail } });
    await refuses(blob, /bytes in the file: 500,000,001/);
  });
});

test('a refusal is data as well as text', async () => {
  const error = await errorOf(readRatings(CLEAN, { columns: { item: 'sku' } }));
  assert.ok(error instanceof FileError && error instanceof TypeError);
  assert.deepEqual([error.line, error.option, error.suggestions], [1, 'columns.item', []]);
  assert.equal(error.message, `${error.problem} Set the option columns.item.`);
  assert.deepEqual(
    error.columns.map(({ name }) => name),
    HEADER.split(','),
  );
});

describe('skipInvalid', () => {
  test('counts each reason, and keeps no id of a skipped row', async () => {
    const text = lines(
      'user,item,qty,date',
      'a,x,1,',
      'b,y,-1,',
      ',y,1,',
      'c,y,0,',
      'd,y,1,soon',
      'e,y,1,,5',
      'f,,1,',
    );
    const data = await readRatings(text, { skipInvalid: true });
    assert.equal(data.skipped.count, 6);
    assert.deepEqual(
      data.skipped.reasons.map(({ reason, count, firstLine }) => `${reason} ${count} ${firstLine}`),
      ['invalid weight 2 3', 'blank user 1 4', 'invalid time 1 6', 'too many cells 1 7', 'blank item 1 8'],
    );
    const model = await train(data, { algorithm: 'popular' });
    assert.deepEqual([...model.users, ...model.items], ['a', 'x']);
  });

  test('settles no question, and leaves no empty table', async () => {
    await refuses(lines(HEADER, 'a,x,1,01/02/2024'), /dateOrder/, { skipInvalid: true });
    await refuses(lines(HEADER, 'a,x,good'), /^Line 2: the rating/, { skipInvalid: true });
  });
});
