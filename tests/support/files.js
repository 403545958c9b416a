import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { readRatings } from 'latentrec/csv';

export const input = (name) => readFileSync(new URL(`../fixtures/inputs/${name}`, import.meta.url));

export const lines = (...rows) => `${rows.join('\n')}\n`;
export const read = async (source, options) => [...(await readRatings(source, options))];
export const column = async (field, source, options) =>
  (await read(source, options)).map((row) => row[field]);
export const refuses = (source, message, options) =>
  assert.rejects(readRatings(source, options), { message });

export const HEADER = 'user,item,rating,time';
export const BODY = ['zoé,"Fly, The",3.5,2022-01-19', 'zoé,0042,0,2022-02-03', 'raj,0042,-1,2022-11-30'];
export const CLEAN = lines(HEADER, ...BODY);
export const ROWS = [
  { user: 'zoé', item: 'Fly, The', rating: 3.5, time: new Date('2022-01-19') },
  { user: 'zoé', item: '0042', rating: 0, time: new Date('2022-02-03') },
  { user: 'raj', item: '0042', rating: -1, time: new Date('2022-11-30') },
];

/** Each row as one string, such as "ann Up 4 x2 @2024-01-05": the rating, the weight and the time where it has them. */
export const brief = (data) =>
  [...data].map(({ user, item, rating, weight, time }) =>
    [
      user,
      item,
      rating,
      weight && `x${weight}`,
      time && `@${time.toISOString().replace(/(T00:00)?:00.000Z/, '')}`,
    ]
      .filter((part) => part !== undefined)
      .join(' '),
  );

export const errorOf = (promise) =>
  promise.then(
    () => assert.fail('The file was not refused.'),
    (error) => error,
  );
