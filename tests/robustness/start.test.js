// Hosts that refuse or mistreat the engine, imitated. A start that fails is tried again, so the order matters.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as single from 'latentrec';
import * as threaded from 'latentrec/threads';
import { assertSameModel } from '../support/assertions.js';
import { planted } from '../support/data.js';

const { rows } = planted();
const { compile, Memory } = WebAssembly;

/** Makes the host refuse a memory that could grow past `megabytes`, as iOS does. */
function limitReservations(test, megabytes) {
  test.mock.method(WebAssembly, 'Memory', function (descriptor) {
    if (descriptor.maximum / 16 > megabytes) throw new RangeError('Out of memory');
    return new Memory(descriptor);
  });
}

for (const [entry, { train }] of Object.entries({ latentrec: single, 'latentrec/threads': threaded })) {
  test(`${entry}: a host that cannot compile the engine is told what it needs`, async (test) => {
    test.mock.method(WebAssembly, 'compile', () => compile(Uint8Array.of(0)));
    await assert.rejects(train(rows), /needs WebAssembly with SIMD.*wasm-unsafe-eval.*CompileError/);
  });

  test(`${entry}: a failure to instantiate gives its own cause, and does not blame SIMD`, async (test) => {
    test.mock.method(WebAssembly, 'instantiate', () => Promise.reject(new RangeError('No room')));
    await assert.rejects(train(rows), {
      message: 'latentrec could not start its engine. The host said: RangeError: No room',
    });
  });

  test(`${entry}: a host that multiplies vectors wrongly is refused`, async (test) => {
    const [multiply, divide] = ['\xfd\xe6\x01', '\xfd\xe7\x01'];
    test.mock.method(WebAssembly, 'compile', (bytes) =>
      compile(Buffer.from(Buffer.from(bytes).toString('latin1').replaceAll(multiply, divide), 'latin1')),
    );
    await assert.rejects(train(rows), /computes WebAssembly SIMD wrongly/);
  });
}

test('threads say so when the host has no shared memory to give', async (test) => {
  limitReservations(test, 0);
  await assert.rejects(threaded.train(rows), /Threads are unavailable.*refused 64 MB of shared memory/);
});

test('threads work on a host that refuses to reserve 4 GB', async (test) => {
  limitReservations(test, 300);
  assertSameModel(await threaded.train(rows, { threads: 2 }), await single.train(rows));
  assert.equal(WebAssembly.Memory.mock.calls.at(-1).arguments[0].maximum / 16, 256);
});

test('training yields and aborts when the clock stands still', async (test) => {
  const { now } = performance;
  performance.now = () => 0;
  test.after(() => (performance.now = now));
  const options = { algorithm: 'mf', epochs: 10_000, signal: AbortSignal.timeout(20) };
  await assert.rejects(single.train(rows, options), { name: 'TimeoutError' });
});

test('a model loads from a SharedArrayBuffer, and from a view of one', async () => {
  const model = await single.train(rows);
  const bytes = model.save({ users: true });
  const shared = new Uint8Array(new SharedArrayBuffer(bytes.length));
  shared.set(bytes);
  for (const source of [shared, shared.buffer]) assertSameModel(await single.load(source), model);
});
