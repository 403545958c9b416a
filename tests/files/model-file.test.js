import assert from 'node:assert/strict';
import { test } from 'node:test';
import CRC32 from 'crc-32';
import { load, train } from 'latentrec';
import { assertSameModel, bytesOf } from '../support/assertions.js';
import { range, rowsOf } from '../support/data.js';

const BYTES = bytesOf(
  await train(rowsOf(['zoé', '🎬', 5], ['zoé', 7, 1], [0.5, '007', 2], [0.5, 7, 4]), { algorithm: 'mf' }),
);

function changed(change) {
  const copy = Buffer.from(BYTES);
  change(copy);
  return copy;
}

/** Replaces text with text of the same length, and mends the checksum. */
const edited = (from, to) =>
  changed((file) => {
    file.write(to, file.indexOf(from));
    file.writeInt32LE(CRC32.buf(file.subarray(0, -4)), file.length - 4);
  });

test('loads from bytes, a Blob, a Response or a promise', async () => {
  const unaligned = Buffer.concat([Buffer.of(1), BYTES, Buffer.of(1)]).subarray(1, -1);
  for (const source of [
    unaligned,
    Uint8Array.from(BYTES).buffer,
    new Blob([BYTES]),
    new Response(BYTES),
    Promise.resolve(new Response(BYTES)),
  ]) {
    const model = await load(source);
    assert.deepEqual(
      [model.users, model.items],
      [
        [0.5, 'zoé'],
        [7, '007', '🎬'],
      ],
    );
    assertSameModel(model, BYTES);
  }
});

test('refuses a truncated file', async () => {
  for (const length of [1, 8, 19, 24, 100, BYTES.length - 1])
    await assert.rejects(load(BYTES.subarray(0, length)), /truncated/);
});

test('refuses a file with a flipped bit or extra bytes', async () => {
  for (const at of range(BYTES.length).filter((at) => at >= 16 && at % 7 === 0)) {
    await assert.rejects(load(changed((file) => (file[at] ^= 1 << (at % 8)))), /damaged.*checksum/);
  }
  await assert.rejects(load(Buffer.concat([BYTES, Buffer.of(0)])), /damaged/);
});

test('refuses a file whose checksum is right and whose parts disagree', async () => {
  for (const [from, to] of [
    ['{"options"', '["options"'],
    ['"mf"', '"xy"'],
    ['[7,"007"', '[7,"7"  '],
    ['[7,', '[  '],
    ['items.vectors', 'items.sectors'],
  ]) {
    await assert.rejects(load(edited(from, to)), /damaged/, to);
  }
});

test('refuses a foreign file, and a failed request', async () => {
  await assert.rejects(load(new Uint8Array()), /not a latentrec model.*empty/);
  await assert.rejects(load(Buffer.from('user,item,rating\na,x,5\nb,y,3\n')), /not a latentrec model/);
  await assert.rejects(load(new Response('<!doctype html>')), /not a latentrec model.*HTML/);
  await assert.rejects(load(new Response('', { status: 404 })), /status 404/);
});

test('refuses a newer file, and says to upgrade', async () => {
  await assert.rejects(load(changed((file) => file.writeUInt32LE(99, 8))), /version 99.*newer.*Upgrade/);
});
