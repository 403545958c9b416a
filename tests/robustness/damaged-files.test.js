import assert from 'node:assert/strict';
import { test } from 'node:test';
import { load, train } from 'latentrec';
import { runNode } from './common.js';
import { planted } from '../support/data.js';

const model = await train(planted({ users: 4, items: 3, density: 1 }).rows, { algorithm: 'baseline' });
const file = model.save({ users: true });

test('every truncation of a saved model is called one', async () => {
  for (let length = 1; length < file.length; length++)
    await assert.rejects(load(file.subarray(0, length)), /truncated/);
});

test('a change to any byte of a saved model is noticed', async () => {
  for (const [at, byte] of file.entries()) {
    await assert.rejects(
      load(file.with(at, byte ^ (1 << (at % 8)))),
      /The saved model|not a latentrec model/,
    );
  }
});

test('a mutated model with a valid checksum is refused, or else answers every call', () => {
  // In another process, because a loop inside WebAssembly cannot be interrupted.
  const { status, stdout, stderr } = runNode('fuzz.js');
  assert.equal(status, 0, stderr);
  const { loaded, refused, failed } = JSON.parse(stdout);
  assert.equal(failed, 0, stderr);
  assert.ok(loaded > refused / 10 && refused > loaded / 10, `the mutations are one-sided: ${stdout}`);
});
