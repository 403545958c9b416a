import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { test } from 'node:test';
import { promisify } from 'node:util';
import * as single from 'latentrec';
import * as threaded from 'latentrec/threads';
import { assertSameModel } from '../support/assertions.js';
import { planted } from '../support/data.js';
import { METHODS, nameOf, withOffered } from '../support/variants.js';

// Large enough that most loops are cut into several pieces.
const { training, testing } = single.split(planted({ users: 600, items: 400, density: 0.15 }).rows);

test('has the same exports', () => assert.deepEqual(Object.keys(threaded), Object.keys(single)));

for (const method of METHODS) {
  test(`${nameOf(method)}: the same bytes, lists and metrics with any number of threads`, async () => {
    const options = withOffered(method, { epochs: 2, factors: 12 });
    const expected = await single.train(training, options);
    const lists = await expected.recommendMany(expected.users);
    for (const threads of [1, 2, 3]) {
      const model = await threaded.train(training, { ...options, threads });
      assertSameModel(model, expected);
      assert.deepEqual(await model.recommendMany(model.users), lists);
      if (threads === 3)
        assert.deepEqual(await threaded.evaluate(model, testing), await single.evaluate(expected, testing));
    }
  });
}

test('the same bytes and predictions where sorting and gradient descent are shared too', async () => {
  const column = (count) =>
    Int32Array.from({ length: 1e6 }, (_, at) => (Math.imul(at, at + count) >>> 7) % count);
  const columns = { user: column(4999), item: column(3001), rating: column(5) };
  for (const options of [
    { algorithm: 'biased-mf', factors: 64 },
    { algorithm: 'funk', factors: 1 },
    { algorithm: 'svd' },
  ]) {
    const expected = await single.train(columns, { ...options, epochs: 2 });
    const model = await threaded.train(columns, { ...options, epochs: 2, threads: 3 });
    assertSameModel(model, expected);
    const predictions = model.predictMany(columns);
    assert.ok(Buffer.from(predictions.buffer).equals(Buffer.from(expected.predictMany(columns).buffer)));
    for (let row = 0; row < 1e6; row += 9973)
      assert.equal(predictions[row], Math.fround(model.predict(columns.user[row], columns.item[row])));
  }
});

test("each entry point takes the other's models and data", async () => {
  const model = await single.train(training, { algorithm: 'mf', epochs: 1 });
  const loaded = await threaded.load(model.save({ users: true }), { threads: 2 });
  assert.deepEqual(loaded.recommend(0), model.recommend(0));
  assert.deepEqual(await single.evaluate(loaded, testing), await threaded.evaluate(model, testing));
});

test('errors leave the threads usable', async () => {
  const options = { algorithm: 'mf', epochs: 3, threads: 2 };
  const before = await threaded.train(training, options);
  await assert.rejects(threaded.train(training, { ...options, threads: 0 }), /threads is 0/);
  await assert.rejects(threaded.train(training, { ...options, learningRate: 10 }), /learningRate/);
  assertSameModel(await threaded.train(training, options), before);
});

test('lets Node exit', async () => {
  const program = `
    import { train } from 'latentrec/threads';
    const rows = Array.from({ length: 20000 }, (_, at) => ({ user: at % 499, item: at % 307, rating: at % 5 }));
    const model = await train(rows, { algorithm: 'mf', epochs: 2, threads: 3 });
    console.log(model.recommend(0).length);`;
  // The timeout only turns a hang into a failure.
  const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '--eval', program], {
    cwd: new URL('../..', import.meta.url),
    timeout: 60_000,
  });
  assert.equal(stdout.trim(), '10');
});
