import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { describe, test } from 'node:test';
import fc from 'fast-check';
import { readRatings } from 'latentrec/csv';

const lines = (...rows) => `${rows.join('\n')}\n`;
const read = async (source, options) => [...(await readRatings(source, options))];
const column = async (field, source, options) => (await read(source, options)).map((row) => row[field]);
const refuses = (source, message, options) => assert.rejects(readRatings(source, options), { message });

const HEADER = 'user,item,rating,time';
const BODY = ['zoé,"Fly, The",3.5,2022-01-19', 'zoé,0042,0,2022-02-03', 'raj,0042,-1,2022-11-30'];
const CLEAN = lines(HEADER, ...BODY);
const ROWS = [
  { user: 'zoé', item: 'Fly, The', rating: 3.5, time: new Date('2022-01-19') },
  { user: 'zoé', item: '0042', rating: 0, time: new Date('2022-02-03') },
  { user: 'raj', item: '0042', rating: -1, time: new Date('2022-11-30') },
];
const UNDATED = ROWS.map(({ user, item, rating }) => ({ user, item, rating }));

/** The rows of `BODY` with another separator, and no quotes. */
const separatedBy = (separator) =>
  lines(...BODY.map((row) => row.replace(/,(?! )/g, separator).replaceAll('"', '')));

describe('the same ratings, however they were saved', () => {
  const files = {
    clean: CLEAN,
    'a byte-order mark and CRLF': `\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`,
    'CR alone': CLEAN.replaceAll('\n', '\r'),
    'mixed line ends, and none at the end': `${HEADER}\r\n${BODY[0]}\n${BODY[1]}\r${BODY[2]}`,
    'no header': lines(...BODY),
    tabs: separatedBy('\t'),
    'double colons': separatedBy('::'),
    bars: separatedBy('|'),
    'a sep= line': `sep=;\n${separatedBy(';')}`,
    'runs of spaces': lines(...BODY.map((row) => `  ${row.replace(/,(?! )/g, '   ')} `)),
    'spaces around cells': CLEAN.replace(/,(?! )/g, ' , '),
    'every cell quoted': CLEAN.replace(/"[^"]*"|[^,\n]+/g, (cell) => `"${cell.replaceAll('"', '')}"`),
    'accents as separate characters': CLEAN.replace('é', 'e\u0301'),
    'a code fence': lines('```csv', HEADER, ...BODY, '```'),
    'two files joined': lines(HEADER, BODY[0], HEADER, ...BODY.slice(1)),
    'titles and gaps': lines(
      'User item ratings,,,',
      'Saved,2022-12-01',
      ',,,',
      HEADER,
      '',
      ...BODY,
      ' ',
      ',,,',
    ),
    'a title and no header': lines('Our ratings', ...BODY),
    'semicolons and decimal commas': lines(
      'Benutzer;Artikel;Bewertung;Datum',
      'zoé;Fly, The;3,5;19.01.2022',
      'zoé;0042;0;03.02.2022',
      'raj;0042;-1;30.11.2022',
    ),
    'other names, order and columns': lines(
      ',Stars (0-5),Title,Film ID,Review,Rated At,CUSTOMER_ID,',
      '0,3.5,a,"Fly, The","two\nlines",1/19/2022,zoé,',
      '1,0,b,0042,,2/3/2022,zoé,',
      '2,-1e0,b,0042,"a ""b""",11/30/2022,raj,',
    ),
  };
  for (const [name, text] of Object.entries(files)) {
    test(name, async () => assert.deepEqual(await read(text), ROWS));
  }

  test('as bytes, a buffer or a Blob', async () => {
    const bytes = new TextEncoder().encode(`\uFEFF${CLEAN}`);
    for (const source of [bytes, bytes.buffer, new Blob([bytes])]) assert.deepEqual(await read(source), ROWS);
  });

  test('in another encoding, once it is named', async () => {
    for (const encoding of ['latin1', 'utf-16le']) {
      const bytes = Buffer.from(CLEAN, encoding);
      await refuses(bytes, /not UTF-8.*encoding/);
      assert.deepEqual(await read(bytes, { encoding }), ROWS);
    }
  });
});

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
      columns: { item: { position: 0, name: 'Film' } },
    });
  });

  test('totals, repeated columns and words are refused', async () => {
    await refuses(lines(',x,y', 'a,1,2', 'Total,1,2'), /^Line 3: "Total"/);
    await refuses(lines(',x,Average', 'a,1,1'), /^Line 1: "Average"/);
    await refuses(lines(',x,x', 'a,1,2'), /^Line 1: two columns are named "x"/);
    await refuses(lines(',x,y', 'a,1,fine'), /^Line 2: .*"y".*"fine"/);
  });
});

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
    assert.deepEqual(layout, { form: 'list', separator: ' ', headerLine: null, columns });
  });

  test('ids that happen to be names do not make a header', async () => {
    assert.deepEqual(await column('item', lines('customer,book,5', 'a,x,3')), ['book', 'x']);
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

describe('times', () => {
  const dated = (...cells) => lines('user;item;time', ...cells.map((cell) => `a;x;${cell}`));
  const times = async (text, options) =>
    (await column('time', text, options)).map((time) => time.toISOString());

  test('spellings', async () => {
    const spellings = {
      '2022-01-19T00:00:00.000Z': [
        ...['2022/1/19', '19-01-2022', '1/19/22', '19 Jan 2022', '19-Jan-22', 'January 19th, 2022'],
        ...['20220119', '1642550400', '1642550400000', '1/19/2022 12:00 AM'],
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
    for (const cell of ['2023-02-29', '13/13/2024', 'today', '19 Jan 2022 25:00', '1642550400000000'])
      await refuses(dated(cell), new RegExp(`^Line 2: the time column is "${cell}"`));
    await refuses(dated('13/01/2024', '01/13/2024'), /^Line 3: .*"01\/13\/2024".*line 2 has "13\/01\/2024"/);
    await refuses(dated('13/01/2024'), /^Line 2: .*dateOrder is "mdy"/, { dateOrder: 'mdy' });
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

describe('refusals name the line, the value and the fix', () => {
  const cases = {
    'a word for a rating': [
      lines(HEADER, '"a\r\nb",x,1', '', 'a,x,great'),
      /^Line 5: the rating column is "great"/,
    ],
    'NaN for a rating': [lines(HEADER, 'a,x,NaN'), /^Line 2: the rating column is "NaN"/],
    'a huge rating': [lines(HEADER, 'a,x,1e999'), /^Line 2: rating is Infinity/],
    'a negative weight': [lines('user,item,qty', 'a,x,-2'), /^Line 2: weight is -2/],
    'a missing item': [`${CLEAN}Total,,2.5`, /^Line 5: the item is blank/],
    'an unquoted comma': [lines('user,item,rating', 'a,x,4,5'), /^Line 2: .*4 cells.*quotes/],
    'a split decimal comma': [lines('a,x,4,5', 'a,y,3'), /^Line 1: .*"4", "5".*columns/],
    'an unclosed quote': [`${CLEAN}a,"x,1\nb,y,2`, /^Line 5: a quote/],
    'text after a quote': [`${CLEAN}a,"x" y,1\nb,"y",2`, /^Line 5: a quote/],
    'an endless row': [`${CLEAN}a,"${'x\n'.repeat(600_000)}`, /^Line 5: the row runs past/],
    'two candidates': [lines('user,item,rating,score', 'a,x,1,2'), /^Line 1: .*"rating".*"score".*columns/],
    'unknown names': [lines('foo,bar,baz', '1,2,3'), /^Line 1: there is no user column among "foo".*columns/],
    'an unknown item name': [lines('user,thing,pts', '1,20,3'), /^Line 1: there is no item column/],
    'a list with a blank corner': [lines(',u,i,rating', '0,1,2,3'), /^Line 1: there is no user column/],
    'an unknown rating name': [lines('user,item,pts,text', 'a,x,3,ok'), /^Line 1: .*"pts".*rating: 2/],
    'times in third place': [lines('a,x,1642550400'), /^Line 1: there is no header.*time: 2/],
    'a note without a header': [lines('Saved on,2022-12-01', ...BODY), /^Line 1: .*note.*header/],
    'two possible separators': [lines('a|1,x', 'b|2,y'), /^Line 1: .*"," or by "\|".*sep=/],
    'UTF-16 read as UTF-8': [Buffer.from('a,x\nb,y', 'utf16le'), /^Line 1: .*UTF-16.*encoding/],
    "a file's name": ['ratings.csv', /^Line 1: "ratings.csv".*not its name/],
    'only a header': [HEADER, /^Line 1: .*no rows/],
    'an empty file': ['\n', /no rows/],
  };
  for (const [name, [source, message]] of Object.entries(cases)) test(name, () => refuses(source, message));

  test('bad arguments', async () => {
    await refuses(42, /is 42, but must be its text/);
    await refuses(CLEAN, /no option "delimiter".*columns, encoding, dateOrder/, { delimiter: ',' });
    await refuses(CLEAN, /^encoding is "runes"/, { encoding: 'runes' });
    await refuses(CLEAN, /^dateOrder is "uk".*"dmy"/, { dateOrder: 'uk' });
    await refuses(CLEAN, /no option "stars"/, { columns: { stars: 2 } });
    await refuses(CLEAN, /^columns.user is -1/, { columns: { user: -1 } });
    await refuses(CLEAN, /columns.item is 4.*0 to 3/, { columns: { item: 4 } });
    await refuses(CLEAN, /no column named "sku" among "user"/, { columns: { item: 'sku' } });
    await refuses(CLEAN, /another field has that column/, { columns: { user: 0, item: 'user' } });
  });

  test('a file over the limit is refused unread', async () => {
    const blob = new Blob([]);
    Object.defineProperties(blob, { size: { value: 500_000_001 }, arrayBuffer: { value: assert.fail } });
    await refuses(blob, /bytes in the ratings file: 500,000,001/);
  });
});

describe('large files', () => {
  test('the demo data', async () => {
    const data = await readRatings(await readFile(new URL('../web/data/ratings.csv', import.meta.url)));
    const [first] = data;
    assert.equal(data.length, 100_004);
    assert.deepEqual(first, { user: '1', item: '31', rating: 2.5, time: new Date(1260759144_000) });
  });

  test('quoted line breaks and line numbers survive chunking, and timers run meanwhile', async () => {
    const count = 100_000;
    const item = (index) => `a "${index}",\nb`;
    const rows = Array.from({ length: count }, (_, index) => `u, "a ""${index}"",\r\nb" ,1\r\n`);
    const text = `${HEADER}\r\n${rows.join('')}`;
    let hasTimerRun = false;
    setTimeout(() => (hasTimerRun = true));
    const items = await column('item', text);
    assert.ok(hasTimerRun);
    assert.equal(items.length, count);
    assert.ok(items.every((found, index) => found === item(index)));
    await refuses(`${text}u,x,bad`, new RegExp(`^Line ${2 * count + 2}: `));
  });

  test('long runs of one pattern are refused promptly', { timeout: 60_000 }, async () => {
    for (const unit of ['"', ' "', '"a', ',', ' ', '1', '1/', '(', '\u0301\u0316'])
      await refuses(`${HEADER}\na,x,${unit.repeat(200_000)}?`, /^Line 2: /);
  });
});

describe('properties', () => {
  test('any input gives sound rows or a deliberate error', async () => {
    const tokens = [
      ...[',', ',', ';', '\t', '|', '::', ' ', '"', '\n', '\n', '\r', '\0', '\uFEFF', 'sep=', 'user/item'],
      ...['user', 'item', 'rating', 'count', 'date', '__proto__', 'a', 'é', 'NA', 'Total'],
      ...[
        '1',
        '4,5',
        '1.234',
        '-',
        '1e400',
        '01/02/2024',
        '13/01/24',
        '20240230',
        'Jan',
        `${HEADER}\n`,
        'a,x,',
      ],
    ];
    const soup = fc
      .array(fc.constantFrom(...tokens), { maxLength: 30, size: 'max' })
      .map((all) => all.join(''));
    const choice = fc.constantFrom(0, 1, 3, 'a', 'rating');
    const columns = fc.record({ user: choice, item: choice, time: choice }, { requiredKeys: [] });
    const options = fc.option(fc.record({ columns }), { nil: undefined, freq: 2 });
    const property = fc.asyncProperty(
      fc.oneof(soup, soup, fc.uint8Array()),
      options,
      async (source, given) => {
        const result = await read(source, given).catch((error) => error);
        if (result instanceof Error)
          return void assert.match(result.message, /^(Line [1-9]\d*: |The file |columns\.)/);
        assert.ok(result.length > 0);
        for (const { user, item, rating = 0, weight = 1, time = 0 } of result) {
          assert.ok(typeof user === 'string' && user !== '' && typeof item === 'string' && item !== '');
          assert.ok(Number.isFinite(rating + weight + Number(time)));
        }
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 3000 });
  });

  test('rows that are written are read back', async () => {
    const id = fc
      .string({ unit: fc.constantFrom(...'ab07 ,;|:\t\n"é草'), minLength: 1 })
      .filter((text) => text === text.trim());
    const row = fc.record(
      {
        user: id,
        item: id,
        rating: fc.integer({ min: -1000, max: 1000 }).map((quarters) => quarters / 4),
        weight: fc.integer({ min: 1, max: 1e6 }),
        time: fc.date({ min: new Date(0), max: new Date('2100-01-01'), noInvalidDate: true }),
      },
      { requiredKeys: ['user', 'item'], noNullPrototype: true },
    );
    const style = fc.record({
      fields: fc.shuffledSubarray(['user', 'item', 'rating', 'weight', 'time'], { minLength: 5 }),
      separator: fc.constantFrom(',', ', ', ';', '\t', '|', '::', ' '),
      lineEnd: fc.constantFrom('\n', '\r\n', '\r'),
      mark: fc.constantFrom('.', ','),
    });
    const property = fc.asyncProperty(fc.array(row, { minLength: 1 }), style, async (rows, how) => {
      const spell = (value = '') => {
        if (value instanceof Date) return value.toISOString();
        const text = typeof value === 'number' ? String(value).replace('.', how.mark) : value;
        return /^[\w.]+$/.test(text) ? text : `"${text.replaceAll('"', '""')}"`;
      };
      const table = [how.fields, ...rows.map((each) => how.fields.map((field) => spell(each[field])))];
      assert.deepEqual(await read(table.map((cells) => cells.join(how.separator)).join(how.lineEnd)), rows);
    });
    await fc.assert(property, { seed: 1, numRuns: 500 });
  });
});
