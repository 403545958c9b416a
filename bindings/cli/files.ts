import {
  createReadStream,
  mkdirSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { gunzipSync } from 'node:zlib';
import { limits, load, type Model } from 'latentrec/threads';
import { UsageError } from './flags.js';
import { sizeOf } from './terminal.js';

export const nameOf = (path: string) => (path === '-' ? 'standard input' : path);

/** `error` with the file's name in front, and a system's error in plain words. */
function inFile(path: string, error: unknown): Error {
  const { errno = 0, code = '', message } = error as NodeJS.ErrnoException;
  const problem = code.startsWith('Z_')
    ? `damaged gzip: ${message}`
    : (getSystemErrorMap().get(errno)?.[1] ?? message);
  return new Error(`${nameOf(path)}: ${problem}`, { cause: error });
}

/** The bytes of a file, or of standard input for "-", unpacked if they are gzip. */
export async function readBytes(path: string, limit: number): Promise<Buffer> {
  const tooLarge = new Error(`it holds more than the limit of ${sizeOf(limit)}.`);
  try {
    if (path !== '-' && statSync(path).size > limit) throw tooLarge;
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of (path === '-'
      ? process.stdin
      : createReadStream(path)) as AsyncIterable<Buffer>) {
      if ((size += chunk.length) > limit) throw tooLarge;
      chunks.push(chunk);
    }
    const bytes = Buffer.concat(chunks);
    return bytes[0] === 0x1f && bytes[1] === 0x8b ? gunzipSync(bytes, { maxOutputLength: limit }) : bytes;
  } catch (error) {
    throw inFile(path, (error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE' ? tooLarge : error);
  }
}

export async function readModel(path: string): Promise<{ model: Model; bytes: number }> {
  const bytes = await readBytes(path, limits.modelFileBytes);
  try {
    return { model: await load(bytes), bytes: bytes.length };
  } catch (error) {
    throw inFile(path, error);
  }
}

const statOf = (path: string) => statSync(path, { throwIfNoEntry: false });

/** Refuses, before any work, to write over a folder, a device or one of `inputs`. */
export function checkOutput(path: string, inputs: (string | undefined)[]): void {
  const target = statOf(path);
  if (path === '-' || (target && !target.isFile()))
    throw new UsageError(`--out must name a file, but is ${path}.`);
  const isTarget = (input?: string) =>
    input && statOf(input)?.ino === target!.ino && statOf(input)?.dev === target!.dev;
  if (target && inputs.some(isTarget))
    throw new UsageError(`--out would overwrite ${path}, which is being read.`);
}

/** Writes beside `path` and then renames, so that a failure leaves the old file whole. */
export function writeWhole(path: string, contents: string | Uint8Array, isPrivate = false): void {
  const target = statOf(path) ? realpathSync(path) : path;
  const temporary = `${target}.${process.pid}.tmp`;
  try {
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(temporary, contents, { flush: true, mode: isPrivate ? 0o600 : 0o666 });
    renameSync(temporary, target);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw inFile(path, error);
  }
}
