// Saves models that have been through `update` and `forget`, with their answers, for later releases to open.
// Usage: node scripts/make-updated-fixtures.js <dist/index.js of the release that is to write them>
// Files that exist are kept: their worth is that an earlier release wrote them.

import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { DAY, random, range, START, stars, unrated } from '../tests/support/data.js';
import { allAnswersOf, FIXTURES } from '../tests/support/fixtures.js';

const { fromFactors, load, train } = await import(pathToFileURL(process.argv[2]));
const FOLDER = new URL('updated/', FIXTURES);

const rows = stars({ users: 14, items: 10, density: 0.8 });
const kinds = (field) => Object.fromEntries(rows.map(({ [field]: id }) => [id, [`kind ${id.at(-1) % 2}`]]));
const userAttributes = kinds('user');
const attributes = { userAttributes, itemAttributes: { ...kinds('item'), untouched: ['kind 1'] } };
const factors = 3;
const light = { factors, regularization: 0.05 };

const row = (user, item, rating, day) => ({ user, item, rating, time: day && START + day * DAY });
const UPDATES = [
  [row('newcomer', 'film-1', 5, 370), row('newcomer', 'film-3', 2, 371), row('person-0', 'premiere', 4, 372)],
  [row('person-2', 'premiere', 5, 380), row('person-3', 'premiere', 3), row('newcomer', 'premiere', 5, 381)],
  // A changed rating, a repeated click, and an item whose only user is forgotten.
  [
    row('newcomer', 'film-3', 4, 390),
    row('person-0', 'film-7', undefined, 391),
    row('person-0', 'film-7', undefined, 392),
    row('person-2', 'orphan', 4, 393),
  ],
];

async function make(name, model, saving = { users: true }) {
  const file = new URL(`${name}.bin`, FOLDER);
  if (existsSync(file)) return;
  for (const update of UPDATES) model.update(name.endsWith('clicks') ? unrated(update) : update);
  model.forget('person-2');
  const bytes = model.save(saving);
  const opened = await load(bytes);
  const answers = { opened: allAnswersOf(opened) };
  const rounded = (_, value) =>
    typeof value === 'number' && !Number.isInteger(value) ? Number(value.toPrecision(6)) : value;
  writeFileSync(file, bytes);
  writeFileSync(new URL(`${name}.json`, FOLDER), `${JSON.stringify(answers, rounded)}\n`);
}

mkdirSync(FOLDER, { recursive: true });
for (const [name, options] of Object.entries({
  auto: { factors, ...attributes },
  'bayesian-mf': { algorithm: 'bayesian-mf', factors, ...attributes },
  'biased-mf-huber': { algorithm: 'biased-mf', ...light, loss: 'huber', huberThreshold: 0.5 },
  bpr: { algorithm: 'bpr', ...light },
  'funk-sigmoid': { algorithm: 'funk', ...light, clip: 'sigmoid' },
  'implicit-als': { algorithm: 'implicit-als', ...light, confidence: 'log' },
  nmf: { algorithm: 'nmf', factors },
  popular: { algorithm: 'popular' },
  rsnmf: { algorithm: 'rsnmf', ...light },
  svd: { algorithm: 'svd', factors },
  'svd-zero': { algorithm: 'svd', factors, fill: 'zero' },
  'svd++': { algorithm: 'svd++', ...light, userAttributes },
  'time-svd++': { algorithm: 'time-svd++', ...light, drift: 'spline', dayEffects: 'factors' },
})) {
  await make(name, await train(rows, options));
}
await make('auto-clicks', await train(unrated(rows), { factors }));
await make('auto-shipped', await train(rows, { factors, ...attributes }), {
  users: false,
  precision: 'int8',
});

const { normal } = random();
const side = (prefix, count, biased) =>
  range(count).map((id) => ({
    id: `${prefix}-${id}`,
    factors: range(factors).map(normal),
    ...(biased && { bias: normal() / 3 }),
  }));
await make(
  'imported',
  await fromFactors({
    users: side('person', 6, true),
    items: side('film', 10, true),
    mean: 3,
    scale: [1, 5],
    objective: { algorithm: 'biased-mf', regularization: 0.1 },
  }),
);
await make(
  'imported-items',
  await fromFactors({
    items: side('film', 10),
    objective: { algorithm: 'implicit-als', regularization: 1, alpha: 3 },
  }),
);
