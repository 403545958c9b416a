import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import fc from 'fast-check';
import { HEADER, read } from '../support/files.js';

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
        if (result instanceof Error) return void assert.match(result.message, /^(Line [1-9]\d*: |The file )/);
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
      const text = table.map((cells) => cells.join(how.separator)).join(how.lineEnd);
      assert.deepEqual(await read(text, { unrated: [] }), rows);
    });
    await fc.assert(property, { seed: 1, numRuns: 500 });
  });
});
