// The container of a saved model. docs/file-format.md describes it.

import { buf as crc32 } from 'crc-32';
import type { NamedArray } from '../engine/types.js';
import { integerIn, isRecord } from '../errors.js';
import { checkLimit, limits } from '../limits.js';
import type { Work } from '../work.js';

const MAGIC = [0x89, 0x4c, 0x52, 0x45, 0x43, 0x0d, 0x0a, 0x1a];
export const VERSION = 2;
// Where the three numbers after the magic are, and where the header starts.
const [VERSION_AT, FILE_LENGTH_AT, HEADER_LENGTH_AT, HEADER_AT] = [8, 12, 16, 20];
const CHECKSUM_LENGTH = 4;
const MOST_ARRAYS = 1000;
const CHECKSUM_BYTES_PER_PAUSE = 1 << 20;

const aligned = (offset: number) => Math.ceil(offset / 8) * 8;

export const damaged = (reason: string) => new Error(`The saved model is damaged: ${reason}`);

function* checksum(file: Uint8Array): Work<number> {
  const covered = file.subarray(0, -CHECKSUM_LENGTH);
  let sum = 0;
  for (let start = 0; start < covered.length; start += CHECKSUM_BYTES_PER_PAUSE) {
    sum = crc32(covered.subarray(start, start + CHECKSUM_BYTES_PER_PAUSE), sum);
    yield;
  }
  return sum >>> 0;
}

export function* pack(fields: object, arrays: NamedArray[]): Work<Uint8Array<ArrayBuffer>> {
  const directory = arrays.map(({ name, type, columns, bytes }) => ({
    name,
    type,
    columns,
    bytes: bytes.length,
  }));
  const header = new TextEncoder().encode(JSON.stringify({ ...fields, arrays: directory }));
  const length =
    directory.reduce((end, { bytes }) => aligned(end) + bytes, HEADER_AT + header.length) + CHECKSUM_LENGTH;
  checkLimit('modelFileBytes', length, 'bytes in the saved model');
  const file = new Uint8Array(length);
  const view = new DataView(file.buffer);
  file.set(MAGIC);
  view.setUint32(VERSION_AT, VERSION, true);
  view.setUint32(FILE_LENGTH_AT, length, true);
  view.setUint32(HEADER_LENGTH_AT, header.length, true);
  file.set(header, HEADER_AT);
  let end = HEADER_AT + header.length;
  for (const { bytes } of arrays) {
    file.set(bytes, aligned(end));
    end = aligned(end) + bytes.length;
  }
  view.setUint32(end, yield* checksum(file), true);
  return file;
}

/** Returns the format's version. */
function* checkEnvelope(file: Uint8Array, view: DataView): Work<number> {
  if (file.length === 0) throw new Error('This is not a latentrec model: it is empty.');
  if (MAGIC.some((byte, at) => at < file.length && file[at] !== byte)) {
    const hint = file[0] === 0x3c ? ' It looks like HTML, so check the address that it came from.' : '';
    throw new Error(`This is not a latentrec model: it does not start as the bytes from save do.${hint}`);
  }
  const truncated = (of: string) =>
    new Error(`The saved model is truncated: it has ${file.length} bytes${of}.`);
  if (file.length < HEADER_AT + CHECKSUM_LENGTH) throw truncated('');
  const version = view.getUint32(VERSION_AT, true);
  if (version > VERSION) {
    throw new Error(
      `The saved model has format version ${version}, which is newer than this release reads (${VERSION}). Upgrade latentrec.`,
    );
  }
  const length = view.getUint32(FILE_LENGTH_AT, true);
  if (file.length < length) throw truncated(` of ${length}`);
  if (file.length > length) throw damaged(`it has ${file.length} bytes, and should have ${length}.`);
  if (view.getUint32(length - CHECKSUM_LENGTH, true) !== (yield* checksum(file)))
    throw damaged('its checksum does not match.');
  if (version === 0) throw damaged(`there is no format version ${version}.`);
  return version;
}

/** The arrays are views of `file`. */
export function* unpack(
  file: Uint8Array,
): Work<{ version: number; header: Record<string, unknown>; arrays: NamedArray[] }> {
  const view = new DataView(file.buffer, file.byteOffset, file.length);
  const version = yield* checkEnvelope(file, view);
  let end = HEADER_AT + view.getUint32(HEADER_LENGTH_AT, true);
  try {
    const fields: unknown = JSON.parse(new TextDecoder().decode(file.slice(HEADER_AT, end)));
    if (!isRecord(fields) || !Array.isArray(fields.arrays) || fields.arrays.length > MOST_ARRAYS)
      throw new Error('it lists no arrays.');
    const arrays = (fields.arrays as Record<string, unknown>[]).map(({ name, type, columns, bytes }) => {
      if (typeof name !== 'string' || typeof type !== 'string')
        throw new Error('an array has no name or type.');
      const start = aligned(end);
      end = start + integerIn(`the size of ${name}`, bytes, 0, file.length);
      return {
        name,
        type,
        // The widest holds the factors and a bias. This bounds what a small file can make serving allocate.
        columns: integerIn(`the width of ${name}`, columns, 1, limits.factors + 1),
        bytes: file.subarray(start, end),
      };
    });
    if (end + CHECKSUM_LENGTH !== file.length) throw new Error('its arrays do not fill the file.');
    return { version, header: fields, arrays };
  } catch (error) {
    throw damaged(`in its header, ${(error as Error).message}`);
  }
}
