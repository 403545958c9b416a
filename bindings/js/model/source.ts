import { invalid, isRecord } from '../errors.js';
import { checkLimit } from '../limits.js';

export type ModelSource = Uint8Array | ArrayBufferLike | Blob | Response;

/** @internal The bytes of any source that `load` takes. They are a copy, made at once, so the caller may reuse or transfer theirs. */
export async function readSource(given: unknown): Promise<Uint8Array> {
  const source =
    typeof (given as PromiseLike<unknown> | undefined)?.then === 'function' ? await given : given;
  const checkSize = (size: number) => checkLimit('modelFileBytes', size, 'bytes in the saved model');
  if (isRecord(source) && typeof source.arrayBuffer === 'function') {
    const file = source as unknown as Blob | Response;
    if ('ok' in file && !file.ok)
      throw new Error(`The request for the model failed with status ${file.status}: ${file.url}`);
    checkSize('size' in file ? file.size : Number(file.headers.get('content-length')));
    const body = await file.arrayBuffer();
    // A response need not state its length.
    checkSize(body.byteLength);
    return new Uint8Array(body);
  }
  const isView = ArrayBuffer.isView(source);
  if (!isView && !/ArrayBuffer]$/.test(Object.prototype.toString.call(source))) {
    throw invalid(
      'The source',
      source,
      'the bytes from save, a Blob, a Response, or a promise of one, as in load(fetch(url))',
    );
  }
  const bytes = isView
    ? new Uint8Array(source.buffer, source.byteOffset, source.byteLength)
    : new Uint8Array(source as ArrayBuffer);
  checkSize(bytes.length);
  return bytes.slice();
}
