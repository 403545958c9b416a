import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { column, lines, refuses } from '../support/files.js';

describe('ids', () => {
  test('a decimal stays where the column is not whole numbers', async () => {
    assert.deepEqual(await column('item', lines('user,item', 'a,2.0', 'a,2.5')), ['2.0', '2.5']);
  });

  test('Nan and Na are names', async () => {
    assert.deepEqual(await column('user', lines('user,item', 'Nan,x', 'Na,x')), ['Nan', 'Na']);
  });

  test('one that a spreadsheet has rounded is refused', () =>
    refuses(lines('user,isbn', 'a,9.78014E+12'), /^Line 2: .*lost digits/));
});

describe('times', () => {
  const dated = (...cells) => lines('user;item;time', ...cells.map((cell) => `a;x;${cell}`));
  const times = async (text, options) =>
    (await column('time', text, options)).map((time) => time.toISOString());

  test('spellings', async () => {
    const spellings = {
      '2022-01-19T00:00:00.000Z': [
        ...['2022/1/19', '19-01-2022', '1/19/22', '19 Jan 2022', '19-Jan-22', 'January 19th, 2022'],
        ...[
          '20220119',
          '1642550400',
          '1642550400000',
          '1642550400000000',
          '1642550400000000000',
          '1/19/2022 12:00 AM',
        ],
      ],
      '2022-01-19T15:04:00.000Z': [
        ...['2022-01-19 15:04', '2022-01-19T17:04:00+02:00', '19.01.2022, 15:04', '1/19/2022 3:04 PM'],
        ...['Wed, 19 Jan 2022 15:04:00 GMT', '19 Jan 2022 10:04 -0500', '20220119150400'],
      ],
    };
    for (const [expected, cells] of Object.entries(spellings)) {
      for (const cell of cells) assert.deepEqual(await times(dated(cell)), [expected], cell);
    }
  });

  test('one date settles the order for all, however late it comes', async () => {
    const early = Array(5000).fill('01/02/2024');
    assert.match((await times(dated(...early, '13/02/2024')))[0], /^2024-02-01/);
    assert.match((await times(dated(...early, '02/13/2024')))[0], /^2024-01-02/);
  });

  test('dateOrder settles what the file does not', async () => {
    const text = dated('05/05/2024', '01/02/2024');
    await refuses(text, /^Line 3: .*"01\/02\/2024".*day and month could be either way round.*dateOrder/);
    assert.match((await times(text, { dateOrder: 'dmy' }))[1], /^2024-02-01/);
    assert.match((await times(text, { dateOrder: 'mdy' }))[1], /^2024-01-02/);
    assert.match((await times(dated('24/01/02'), { dateOrder: 'ymd' }))[0], /^2024-01-02/);
  });

  test('impossible, conflicting and doubtful times are refused', async () => {
    for (const cell of ['2023-02-29', '13/13/2024', 'today', '19 Jan 2022 25:00', '1e21'])
      await refuses(dated(cell), new RegExp(`^Line 2: the time column is "${cell}"`));
    await refuses(dated('13/01/2024', '01/13/2024'), /^Line 3: .*"01\/13\/2024".*line 2 has "13\/01\/2024"/);
    await refuses(dated('13/01/2024'), /^Line 2: .*order given is "mdy"/, { dateOrder: 'mdy' });
    await refuses(dated('44580'), /^Line 2: .*"44580".*spreadsheet/);
  });
});

describe('numbers', () => {
  const rated = (separator, ...cells) =>
    lines(
      ['user', 'item', 'rating'].join(separator),
      ...cells.map((cell) => ['a', 'x', cell].join(separator)),
    );

  test('three decimals are read where the file shows its decimal mark', async () => {
    assert.deepEqual(await column('rating', rated(',', '1.234')), [1.234]);
    assert.deepEqual(await column('rating', rated(';', '1,234', '4,5')), [1.234, 4.5]);
  });

  test('a mark that could separate thousands is refused', async () => {
    await refuses(rated('\t', '4,5', '1.234'), /^Line 3: .*"1\.234".*thousands/);
    await refuses(rated(';', '1.234', '7'), /^Line 2: .*"1\.234".*thousands/);
    await refuses(rated(',', '"1,234"'), /^Line 2: .*"1,234".*thousands/);
  });
});
