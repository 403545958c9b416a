import { invalid } from '../errors.js';
import { checkLimit } from '../limits.js';

export type Source = string | ArrayBuffer | ArrayBufferView | Blob;

const checkSize = (size: number) => checkLimit('ratingsFileBytes', size, 'bytes in the ratings file');

async function bytesOf(source: unknown): Promise<BufferSource> {
  if (source instanceof Blob) {
    checkSize(source.size);
    return source.arrayBuffer();
  }
  if (!(source instanceof ArrayBuffer) && !ArrayBuffer.isView(source))
    throw invalid('The ratings file', source, 'its text, its bytes, or a Blob or File');
  checkSize(source.byteLength);
  return source as BufferSource;
}

/** @internal The text of a file, without a byte-order mark. */
export async function textOf(source: Source, decoder: TextDecoder): Promise<string> {
  if (typeof source === 'string') {
    checkSize(source.length);
    return source.startsWith('\uFEFF') ? source.slice(1) : source;
  }
  const bytes = await bytesOf(source);
  try {
    return decoder.decode(bytes);
  } catch (cause) {
    throw new TypeError(
      `The file is not ${decoder.encoding.toUpperCase()} text. Pass its encoding, such as ` +
        "{ encoding: 'latin1' } or { encoding: 'utf-16le' }. " +
        'A workbook must first be saved as CSV, and a compressed file unpacked.',
      { cause },
    );
  }
}
