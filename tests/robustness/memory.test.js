import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import CRC32 from 'crc-32';
import { fromFactors, load, train } from 'latentrec';
import { crowd, queriesOf } from './common.js';
import { capMemory, highWater } from './heap.js';
import { assertBelow, assertSameModel, assertSound, bytesOf } from '../support/assertions.js';
import { planted } from '../support/data.js';
import { DEFAULTS, hasFactors } from '../support/variants.js';

const MEGABYTE = 1 << 20;
const CAP = 32 * MEGABYTE;
const OUT_OF_MEMORY = { name: 'RangeError', message: /^Out of memory.*Existing models still work/ };

capMemory(CAP);
setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');

const { rows } = planted({ users: 6, items: 5, density: 0.8 });
const brief = (options) => (hasFactors(options) ? { ...options, factors: 2, epochs: 2 } : options);
/** Four kilobytes a user. */
const WIDE = { algorithm: 'mf', factors: 1024, epochs: 1 };

/** Loads models until no more fit, for each of these numbers of users. Disposing of them gives memory back bit by bit. */
async function fillMemory(...sizes) {
  const files = [];
  for (const users of sizes) files.push(bytesOf(await train(crowd(users), { ...WIDE, factors: 16 })));
  const ballast = [];
  for (const file of files) {
    await assert.rejects(async () => {
      for (let total = 0; total < 2 * CAP; total += file.length) ballast.push(await load(file));
    }, OUT_OF_MEMORY);
  }
  return ballast;
}

// First, while the high-water mark is still low enough to show a leak.
test('memory stays flat over 10,000 rounds of training, loading, aborts and failed calls', async () => {
  const broken = bytesOf(await train(rows));
  // Past the wrapper's checks, so that it is the engine that throws.
  broken.write('x', broken.indexOf('itemCounts'));
  broken.writeInt32LE(CRC32.buf(broken.subarray(0, -4)), broken.length - 4);
  const imported = { items: [{ id: 1, factors: [1] }], objective: { algorithm: 'mf', regularization: 1 } };

  async function round(index) {
    const options = brief({ ...DEFAULTS[index % DEFAULTS.length], validation: index % 2 ? 0.2 : undefined });
    const trained = await train(rows, options);
    const loaded = await load(trained.save({ users: true }));
    loaded.update([{ user: 'new', item: 'new', rating: 3 }]);
    const queries = Object.values(queriesOf(loaded));
    await queries[Math.floor(index / DEFAULTS.length) % queries.length]();
    loaded.forget(0);
    loaded.remove([{ user: 'new', item: 'new' }]);
    loaded.removeItem(0);
    loaded.save({ users: false, minUsers: 2 });
    for (const model of [trained, loaded, await fromFactors(imported)]) model.dispose();

    const stop = new AbortController();
    await assert.rejects(train(rows, { ...options, signal: stop.signal, onProgress: () => stop.abort() }), {
      name: 'AbortError',
    });
    await assert.rejects(train(rows, { algorithm: 'mf', learningRate: 1e9 }), /diverged/);
    await assert.rejects(load(broken), /damaged: its "/);
  }

  for (let index = 0; index < 1000; index++) await round(index);
  const settled = highWater();
  for (let index = 0; index < 10_000; index++) await round(index);
  // The smallest allocation is 16 bytes, so this is under half of the smallest leak in every round.
  assertBelow(highWater() - settled, 64 * 1024, 'growth in bytes');
});

test('models that are dropped without dispose are freed', async () => {
  const users = 1000;
  for (let total = 0; total < 3 * CAP; total += 4096 * users) {
    assert.equal((await train(crowd(users), WIDE)).users.length, users);
    await setImmediate();
    collectGarbage();
    await setImmediate();
  }
});

test('training that runs out of memory says so, with every algorithm, and other models keep working', async () => {
  const model = await train(rows);
  const before = bytesOf(model);
  const many = crowd(100_000);
  for (const options of DEFAULTS.filter(hasFactors)) {
    const data = { ...many, item: many.user };
    await assert.rejects(train(data, { ...options, factors: 128 }), OUT_OF_MEMORY, options.algorithm);
  }
  await assert.rejects(train(crowd(3_000_000)), OUT_OF_MEMORY);
  assertSound(model);
  assertSameModel(model, before);
  assertSameModel(await train(rows), before);
});

test('loading that runs out of memory says so, and works again once there is room', async () => {
  const first = await train(crowd(1000), WIDE);
  const file = bytesOf(first);
  const models = [first];
  await assert.rejects(async () => {
    while (models.length < CAP / MEGABYTE) models.push(await load(file));
  }, OUT_OF_MEMORY);
  for (const model of models) assert.deepEqual(model.recommend(0), first.recommend(0));
  for (const model of models) model.dispose();
  const again = await load(file);
  assertSameModel(again, file);
  again.dispose();
});

test('with memory full, every method gives its usual answer or says that memory has run out', async () => {
  const queries = Object.entries(queriesOf(await train(planted().rows)));
  const expected = await Promise.all(queries.map(([, query]) => query()));
  const ballast = await fillMemory(200, 1);
  const outcomes = new Set();
  for (let round = 0; round < 40; round++, ballast.pop().dispose()) {
    for (const [at, [name, query]] of queries.entries()) {
      const [{ status, value, reason }] = await Promise.allSettled([(async () => query())()]);
      if (reason) assert.match(reason.message, OUT_OF_MEMORY.message, name);
      else assert.deepEqual(value, expected[at], name);
      outcomes.add(status);
    }
  }
  for (const model of ballast) model.dispose();
  assert.equal(outcomes.size, 2);
});

for (const algorithm of ['auto', 'time-svd++', 'implicit-als']) {
  test(`an update of ${algorithm} is all or nothing, wherever memory runs out`, async () => {
    const data = planted().rows;
    const options = { algorithm, factors: 8, epochs: 1 };
    const added = planted({ users: 400, items: 60, seed: 2 }).rows;
    const [model, expected] = [await train(data, options), await train(data, options)];
    const before = bytesOf(model);
    expected.update(added);
    const after = bytesOf(expected);
    expected.dispose();

    const ballast = await fillMemory(200);
    let failures = 0;
    for (; !model.hasUser(399); ballast.pop().dispose()) {
      const lists = model.recommend(0);
      try {
        model.update(added);
      } catch (error) {
        assert.match(error.message, OUT_OF_MEMORY.message);
        assert.deepEqual([model.users.length, model.items.length, model.recommend(0)], [60, 40, lists]);
        if (++failures > 5) assertSameModel(model, before);
      }
    }
    for (const other of ballast) other.dispose();
    assertBelow(10, failures, 'updates that failed');
    assertSameModel(model, after);
    // Its pieces lie all over the heap, and would leave the next test no large gap.
    model.dispose();
  });
}
