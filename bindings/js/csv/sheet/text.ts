import { invalid } from '../../errors.js';
import { checkLimit } from '../../limits.js';
import type { Work } from '../../work.js';
import { Refusal } from '../refusal.js';

export type Source = string | ArrayBufferLike | ArrayBufferView | Blob;

const BYTES_PER_PAUSE = 1 << 18;

const checkSize = (size: number) => checkLimit('ratingsFileBytes', size, 'bytes in the file');

/** `SharedArrayBuffer` is not defined on every page, so `instanceof` will not do. */
const isBuffer = (value: unknown): value is ArrayBufferLike =>
  Object.prototype.toString.call(value).endsWith('ArrayBuffer]');

/** @internal The text or the bytes of a file. */
export async function contentsOf(source: unknown): Promise<string | Uint8Array> {
  if (source instanceof Blob) {
    checkSize(source.size);
    return new Uint8Array(await source.arrayBuffer());
  }
  if (typeof source === 'string') return source;
  if (isBuffer(source)) return new Uint8Array(source);
  if (ArrayBuffer.isView(source)) return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
  throw invalid('The file', source, 'its text, its bytes, or a Blob or File');
}

const notText = (encoding: string) =>
  new Refusal(
    0,
    `the file is not ${encoding.toUpperCase()} text. A workbook must first be saved as CSV, and a compressed ` +
      'file unpacked. Text may be in another encoding, such as windows-1252 (Latin-1) or utf-16le.',
    [],
    'encoding',
  );

/** Only as a stream does Node 20 decode windows-1252 correctly. The pieces are copies, as browsers refuse shared memory. */
function* decode(bytes: Uint8Array, encoding: string): Work<string> {
  const decoder = new TextDecoder(encoding, { fatal: true });
  let text = '';
  for (let start = 0; start < bytes.length; start += BYTES_PER_PAUSE) {
    const end = start + BYTES_PER_PAUSE;
    try {
      text += decoder.decode(bytes.slice(start, end), { stream: true });
      if (end >= bytes.length) text += decoder.decode();
    } catch {
      throw notText(encoding);
    }
    yield;
  }
  return text;
}

/** @internal The text of a file, without a byte-order mark. */
export function* textOf(contents: string | Uint8Array, encoding = 'utf-8'): Work<string> {
  checkSize(contents.length);
  const text = typeof contents === 'string' ? contents : yield* decode(contents, encoding);
  // Any bytes are valid Latin-1, but a picture or UTF-16 read that way starts with several NULs.
  if (text.slice(0, 256).split('\0').length > 2) throw notText(encoding);
  return text.startsWith('\uFEFF') ? text.slice(1) : text;
}

/** @internal Where the line that has `position` in it ends, after its line break. */
export function endOfLine(text: string, position: number): number {
  const lineBreak = /\r\n?|\n/g;
  lineBreak.lastIndex = position;
  return lineBreak.test(text) ? lineBreak.lastIndex : text.length;
}
