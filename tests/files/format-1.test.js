// Saved models open in every later release, and give the answers that they gave.

import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import { algorithms, load } from 'latentrec';
import { assertNear, assertSameModel } from '../support/assertions.js';
import { allAnswersOf, answersOf, FIXTURES, LATER_ROWS } from '../support/fixtures.js';

function fixturesIn(folder) {
  const read = (file) => readFileSync(new URL(file, folder));
  return readdirSync(folder)
    .filter((file) => file.endsWith('.bin'))
    .map((file) => ({ file, bytes: read(file), expected: JSON.parse(read(file.replace(/bin$/, 'json'))) }));
}

/** The same shape and ids, and numbers up to rounding. */
function assertSameAnswers(actual, expected, path = 'answers') {
  if (typeof expected === 'number') return assertNear(actual, expected, 1e-4, path);
  if (typeof expected !== 'object') return assert.equal(actual, expected, path);
  assert.deepEqual(Object.keys(actual).sort(), Object.keys(expected).sort(), path);
  for (const key in expected) assertSameAnswers(actual[key], expected[key], `${path}.${key}`);
}

const savedAgain = (model) => load(model.save({ users: true }));

const ROOT = new URL('..', FIXTURES);
const SAVED = readdirSync(ROOT)
  .filter((name) => /^v\d+$/.test(name))
  .flatMap((format) => fixturesIn(new URL(`${format}/`, ROOT)).map((fixture) => ({ format, ...fixture })));

for (const { format, file, bytes, expected } of SAVED) {
  test(`opens ${format}/${file}`, async () => {
    const model = await load(bytes);
    for (const actual of [answersOf(model), answersOf(await savedAgain(model))]) {
      assert.deepEqual(actual.exact, expected.exact);
      assertNear(actual.numbers, expected.numbers);
    }
  });
}

for (const { file, bytes, expected } of fixturesIn(new URL('updated/', FIXTURES))) {
  describe(`${file}, saved after update and forget`, () => {
    test('gives the answers that it gave', async () =>
      assertSameAnswers(allAnswersOf(await load(bytes)), expected.opened));

    test('gives them again once saved and reopened', async () => {
      const model = await load(bytes);
      assert.deepEqual(allAnswersOf(await savedAgain(model)), allAnswersOf(model));
    });

    test('takes an update, alike whether or not it is saved first', async () => {
      const model = await load(bytes);
      const reopened = await savedAgain(model);
      for (const each of [model, reopened]) each.update(LATER_ROWS);
      assertSameModel(reopened, model);
      const history = LATER_ROWS.filter(({ user }) => user === 'latecomer');
      assert.deepEqual(model.recommend('latecomer'), model.recommend(history));
      assert.deepEqual(model.items, [...expected.opened.items, 'finale']);
    });
  });
}

test('every algorithm has a fixture', () => {
  const files = SAVED.map(({ file }) => file);
  const missing = Object.keys(algorithms).filter((name) => !files.includes(`${name}.bin`));
  assert.deepEqual(missing, [], 'run scripts/make-fixtures.js');
});
