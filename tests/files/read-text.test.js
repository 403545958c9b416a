import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { describe, test } from 'node:test';
import { readRatings } from 'latentrec/csv';
import { BODY, brief, CLEAN, column, HEADER, input, lines, read, refuses, ROWS } from '../support/files.js';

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
    const shared = new Uint8Array(new SharedArrayBuffer(bytes.length + 3), 3);
    shared.set(bytes);
    for (const source of [bytes, bytes.buffer, new Blob([bytes]), shared, shared.buffer.slice(3)])
      assert.deepEqual(await read(source), ROWS);
  });

  test('in another encoding, once it is named', async () => {
    for (const encoding of ['latin1', 'utf-16le']) {
      const bytes = Buffer.from(CLEAN, encoding);
      await refuses(bytes, /not UTF-8.*encoding/);
      assert.deepEqual(await read(bytes, { encoding }), ROWS);
    }
  });
});

describe('bytes', () => {
  test('windows-1252 has its own quotes and euro sign', async () => {
    const data = await read(input('windows-1252.csv'), { encoding: 'windows-1252' });
    assert.deepEqual(brief(data), ['u1 Harbour’s € Shop']);
  });

  test('a character may lie across the pieces that are decoded, but not be cut off', async () => {
    const bytes = Buffer.from(`user,item\n${'a,草草草草\n'.repeat(60_000)}`);
    assert.deepEqual(new Set(await column('item', bytes)), new Set(['草草草草']));
    await refuses(bytes.subarray(0, -2), /not UTF-8/);
  });
});

describe('quotes', () => {
  test('are plain text where they close no cell, in files that are often unquoted', async () => {
    assert.deepEqual(await column('item', input('bare-quote.tsv')), [
      'Plain Tune',
      '"Loud" Tune',
      'Plain Tune',
    ]);
    assert.deepEqual(await column('item', input('colon-in-title.dat')), [
      'Voyage II: "The Return"',
      'Plain Tale',
    ]);
  });

  test('two stray ones do not swallow the rows between them', async () => {
    const text = lines('user\tsong', 'a\t"Heroes', 'b\tPlain', 'c\tThe 12"', 'd\t"two\nlines"');
    assert.deepEqual(await column('item', text), ['"Heroes', 'Plain', 'The 12"', 'two\nlines']);
  });

  test('a stray one in a CSV file costs only its own line', async () => {
    const text = lines('user,item', 'a,"x', 'b,y', 'c,"z" 2', 'd,"w"');
    const data = await readRatings(text, { skipInvalid: true });
    assert.deepEqual(brief(data), ['b y', 'd w']);
    assert.equal(data.skipped.count, 2);
  });
});

describe('large files', () => {
  test('the demo data', async () => {
    const data = await readRatings(await readFile(new URL('../../web/data/ratings.csv', import.meta.url)));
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

  test(
    'a stray quote on every line takes no longer than its length warrants',
    { timeout: 60_000 },
    async () => {
      const data = await readRatings(`user\tsong\n${'a\t"Loud" tune\r\nb\t"Open\r\n'.repeat(50_000)}`);
      assert.equal(data.length, 100_000);
    },
  );

  test('progress rises to 1, and an abort stops the work', async () => {
    const text = `${HEADER}\n${'a,x,1,01/02/2024\n'.repeat(20_000)}a,x,1,02/13/2024`;
    const fractions = [];
    await readRatings(text, { onProgress: ({ fraction }) => fractions.push(fraction) });
    assert.ok(fractions.length > 5 && fractions.every((each, at) => at === 0 || each > fractions[at - 1]));
    assert.equal(fractions.at(-1), 1);

    const controller = new AbortController();
    let calls = 0;
    const onProgress = () => controller.abort(++calls);
    await assert.rejects(
      readRatings(text, { onProgress, signal: controller.signal }),
      (reason) => reason === 1,
    );
    assert.equal(calls, 1);
  });

  test('long runs of one pattern are refused promptly', { timeout: 60_000 }, async () => {
    for (const unit of ['"', ' "', '"a', ',', ' ', '1', '1/', '(', '\u0301\u0316'])
      await refuses(`${HEADER}\na,x,${unit.repeat(200_000)}?`, /^Line 2: /);
  });
});
