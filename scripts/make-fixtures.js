// Saves a small model of each kind in the current format, with its answers, for later releases to open. Files
// that exist are kept: their worth is that an earlier release wrote them.

import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { load, train } from 'latentrec';
import { DAY, stars } from '../tests/support/data.js';
import { answersOf } from '../tests/support/fixtures.js';
import { METHODS, withOffered } from '../tests/support/variants.js';

const FIXTURES = new URL('../tests/fixtures/v2/', import.meta.url);

const rows = stars({ users: 24, items: 14, density: 0.7 });
const kinds = (field) => Object.fromEntries(rows.map(({ [field]: id }) => [id, [`kind ${id.at(-1) % 2}`]]));
// Light penalties make the factors stay far from zero.
const SMALL = {
  factors: 3,
  regularization: 0.05,
  userAttributes: kinds('user'),
  itemAttributes: kinds('item'),
};

async function make(name, options, saving, data = rows) {
  const file = new URL(`${name}.bin`, FIXTURES);
  if (existsSync(file)) return;
  const model = await train(data, withOffered(options, SMALL));
  model.update([{ user: 'person-0', item: 7, rating: 4 }]);
  const bytes = model.save(saving);
  writeFileSync(file, bytes);
  writeFileSync(new URL(`${name}.json`, FIXTURES), `${JSON.stringify(answersOf(await load(bytes)))}\n`);
  console.log(`${name}: ${bytes.length} bytes`);
}

mkdirSync(FIXTURES, { recursive: true });
for (const options of METHODS) await make(Object.values(options).join('-'), options, { users: true });
await make('auto-shipped', { algorithm: 'auto' }, { users: false, precision: 'int8' });

// Enough rows for softmax factors, with repeats and titles, so that the blend has every kind of term.
const clicks = stars({ users: 600, items: 30, density: 0.6 }).flatMap(({ user, item, time }, row) =>
  row % 3
    ? [{ user, item, time }]
    : [
        { user, item, time },
        { user, item, time: time + DAY },
      ],
);
const itemText = Object.fromEntries(clicks.map(({ item }) => [item, `a tale of ${item.at(-1) % 3}`]));
await make(
  'auto-clicks',
  { algorithm: 'auto', scale: [1, 5], itemText },
  { users: false, precision: 'int4' },
  clicks,
);
