import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { fromFactors, limits, load, train } from 'latentrec';
import { readRatings } from 'latentrec/csv';
import { runNode } from './common.js';
import { range } from '../support/data.js';

const row = { user: 'ann', item: 'Up', rating: 4 };
const model = await train([row]);

/** Matches a message that states the limit, with or without separators. */
const stating = (limit) => new RegExp(limit.toLocaleString('en-US').replaceAll(',', ',?'));
const unread = () => assert.fail('the input was read before it was refused');

describe('past a limit, the error states it', () => {
  test('rows, before any is read', async () => {
    const tooMany = Object.defineProperty(new Array(limits.rows + 1), 0, { get: unread });
    await assert.rejects(train(tooMany), stating(limits.rows));
    await assert.rejects(train({ user: tooMany, item: tooMany }), stating(limits.rows));
    assert.throws(() => model.update(tooMany), stating(limits.rows));
  });

  for (const [field, other] of [
    ['user', 'item'],
    ['item', 'user'],
  ]) {
    test(`${field}s`, async () => {
      const limit = limits[`${field}s`];
      const ids = new Int32Array(limit + 1).map((_, index) => index);
      await assert.rejects(train({ [field]: ids, [other]: new Uint8Array(ids.length) }), stating(limit));
    });
  }

  test('factors', async () => {
    const factors = limits.factors + 1;
    await assert.rejects(train([row], { algorithm: 'mf', factors }), stating(limits.factors));
    const items = [{ id: 1, factors: new Float32Array(factors) }];
    await assert.rejects(
      fromFactors({ items, objective: { algorithm: 'mf', regularization: 1 } }),
      stating(limits.factors),
    );
  });

  test('attributes', async () => {
    const itemAttributes = { Up: range(limits.attributes + 1).map((index) => `tag ${index}`) };
    await assert.rejects(train([row], { itemAttributes }), stating(limits.attributes));
  });

  test('the length of an id', async () => {
    const user = 'x'.repeat(limits.idLength);
    assert.deepEqual((await train([{ ...row, user }])).users, [user]);
    await assert.rejects(train([{ ...row, user: `${user}x` }]), stating(limits.idLength));
    assert.throws(() => model.update([{ ...row, item: `${user}x` }]), stating(limits.idLength));
  });

  test('the size of a rating or a weight', async () => {
    for (const field of ['rating', 'weight']) {
      const extreme = await train([row, { ...row, item: 'Big', [field]: limits.magnitude }]);
      assert.ok(Number.isFinite(extreme.predict('ann', 'Big')));
      await assert.rejects(
        train([{ ...row, [field]: 2 * limits.magnitude }]),
        new RegExp(`${field}.*(1e\\+?12|${stating(limits.magnitude).source})`),
      );
    }
  });

  test('the size of a file, before it is read', async () => {
    const blobOf = (size) =>
      Object.defineProperties(new Blob([]), { size: { value: size }, arrayBuffer: { value: unread } });
    const size = limits.modelFileBytes + 1;
    await assert.rejects(load(blobOf(size)), stating(limits.modelFileBytes));
    await assert.rejects(
      load(new Response('', { headers: { 'content-length': size } })),
      stating(limits.modelFileBytes),
    );
    await assert.rejects(readRatings(blobOf(limits.ratingsFileBytes + 1)), stating(limits.ratingsFileBytes));
  });
});

test('a model too large for 32-bit memory is refused, not wrapped around', async () => {
  // Users × factors × 4 bytes is just over 2³².
  const user = new Int32Array(2 ** 20 + 1).map((_, index) => index);
  const data = { user, item: new Uint8Array(user.length), rating: user };
  await assert.rejects(train(data, { algorithm: 'mf', factors: 1024 }), {
    name: 'RangeError',
    message: /Out of memory/,
  });
  assert.equal(model.predict('ann', 'Up'), 4);
});

for (const [lack, flag, skip] of [
  // Without SSE 4.1, V8 refuses to compile SIMD.
  ['SIMD', '--no-enable-sse4-1', process.arch !== 'x64'],
  ['WebAssembly', '--no-expose-wasm', false],
]) {
  test(`a host without ${lack} is told which browsers will do`, { skip }, () => {
    const script = `import { train } from 'latentrec'; await train([{ user: 1, item: 1 }]).catch(({ message }) => console.log(message));`;
    const { status, stdout, stderr } = runNode(flag, '--input-type=module', '--eval', script);
    assert.equal(status, 0, stderr);
    assert.match(stdout, /SIMD.*Chrome.* \d+, Firefox \d+, Safari \d+/);
  });
}

test('threads start under a flag that Node refuses for a worker', () => {
  const script = `import { train } from 'latentrec/threads';
    setInterval(() => {}, 1000);
    process.on('worker', (worker) => worker.on('message', () => process.exit()));
    await train([{ user: 1, item: 1 }], { threads: 2 });`;
  const { status, stderr } = runNode('--input-type=module', '--eval', script);
  assert.equal(status, 0, stderr);
});
