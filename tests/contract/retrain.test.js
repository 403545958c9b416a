// What every model promises about retrain and scale.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { algorithms, fromFactors, load, train } from 'latentrec';
import { assertSameModel, bytesOf } from '../support/assertions.js';
import { NEWS, ROWS, USER } from '../support/changes.js';
import { range, rowsOf, unrated } from '../support/data.js';
import { describeEach, METHODS, withOffered } from '../support/variants.js';

const reopened = (model) => load(model.save({ users: true }));
const tagged = (prefix) =>
  Object.fromEntries(range(30).map((at) => [`${prefix}-${at}`, [`kind ${at % 3}`, `only ${at}`]]));
const DESCRIBED = {
  userAttributes: tagged('person'),
  itemAttributes: { ...tagged('film'), unseen: ['kind 1'], blank: [] },
  itemText: { 'film-1': 'The long night', 'film-2': 'The long day' },
};

describeEach(METHODS, (options) => {
  test('after forget and retrain, the bytes are those of a model that never had the user', async () => {
    const own = range(60).map((at) => ({ user: USER, item: `private-${at}`, rating: 9, weight: 3 }));
    const repeats = ROWS.slice(0, 20).map((row) => ({ ...row, rating: 6 - row.rating }));
    const given = withOffered({ ...options, seed: 7 }, DESCRIBED);
    const model = await reopened(await train([...ROWS, ...own, ...repeats], given));
    model.update(NEWS);
    model.forget(USER);
    const others = [...ROWS, ...repeats, ...NEWS].filter(({ user }) => user !== USER);
    const userAttributes = { ...DESCRIBED.userAttributes };
    delete userAttributes[USER];
    const expected = await train(others, withOffered(given, { userAttributes }));
    assertSameModel(await model.retrain(), expected);
    assertSameModel(await (await reopened(model)).retrain(), expected);
  });

  test('retrain keeps each option that was given', async () => {
    for (const [name, value] of Object.entries({
      factors: 3,
      epochs: 4,
      regularization: 0.5,
      learningRate: 0.002,
    })) {
      if (!(name in algorithms[options.algorithm].options)) continue;
      const model = await train(ROWS, { ...withOffered(options, { epochs: 4 }), [name]: value });
      assertSameModel(await (await reopened(model)).retrain(), model);
    }
  });
});

test('retrain takes in what update described, and leaves out what was removed', async () => {
  const model = await train(ROWS);
  model.update([], DESCRIBED);
  model.remove([ROWS[0]]);
  model.removeItem('film-39');
  const rows = ROWS.slice(1).filter(({ item }) => item !== 'film-39');
  assertSameModel(await model.retrain(), await train(rows, DESCRIBED));
});

test('retrain works on the model as it was at the call, reports progress and can be aborted', async () => {
  const model = await train(ROWS, { algorithm: 'biased-mf', validation: 0.2, scale: [0, 5] });
  const before = bytesOf(model);
  const fractions = [];
  const running = model.retrain({ onProgress: ({ fraction }) => fractions.push(fraction) });
  await assert.rejects(model.retrain({ signal: AbortSignal.abort(new Error('stop')) }), /stop/);
  await assert.rejects(model.retrain({ factors: 2 }), /retrain has no option "factors"/);
  assertSameModel(model, before);
  model.update(NEWS);
  model.dispose();
  const next = await running;
  assert.deepEqual([next.hasUser('newcomer'), next.scale, fractions.at(-1)], [false, [0, 5], 1]);
});

test('a model that does not hold its rows cannot be retrained', async () => {
  const shipped = await load((await train(ROWS)).save({ users: false }));
  await assert.rejects(shipped.retrain(), /saved without its users/);
  const side = [{ id: 'a', factors: [1] }];
  const imported = await fromFactors({
    items: side,
    users: side,
    objective: { algorithm: 'mf', regularization: 0.1 },
  });
  await assert.rejects((await reopened(imported)).retrain(), /fromFactors/);
});

test('scale is the one given, or else that of the ratings', async () => {
  const rows = rowsOf(['ann', 'Up', 0.1], ['bob', 'Up', 4.7]);
  for (const algorithm of ['auto', 'mf', 'bpr']) {
    const model = await train(rows, { algorithm });
    assert.deepEqual(model.scale, [0.1, 4.7]);
    assert.deepEqual((await load(model.save({ users: false, minUsers: 1 }))).scale, [0.1, 4.7]);
    assert.deepEqual((await train(rows, { algorithm, scale: [0, 10] })).scale, [0, 10]);
  }
  assert.equal((await train(unrated(rows))).scale, undefined);
});
