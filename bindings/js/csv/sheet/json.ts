import { isRecord, show } from '../../errors.js';
import type { Work } from '../../work.js';
import { Refusal } from '../refusal.js';
import { sampleOf, toRow, type Batch, type Expectation, type Row, type Sheet } from './sheet.js';
import { endOfLine } from './text.js';

const RECORDS_PER_PAUSE = 512;

/** Records that differ in their keys are rows of one table only up to this many keys in all. */
const MOST_KEYS = 256;

/** A record, which is undefined for a line that is not JSON; its line; and the share of the file that ends with it. */
type Entry = [record: unknown, line: number, fraction: number];

export const isJson = (text: string) => /^\s*(\{\s*["}]|\[\s*["{[\]])/.test(text);

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function* lineEntries(text: string): Generator<Entry> {
  for (let start = 0, line = 1; start < text.length; line++) {
    const content = text.slice(start, (start = endOfLine(text, start))).trim();
    if (content !== '') yield [parsed(content), line, start / text.length];
  }
}

const isNested = (value: unknown): value is object => typeof value === 'object' && value !== null;

/** The records of a JSON document: an array, an object around one, an object of columns, or an object keyed by id. */
function recordsIn(document: object, expected: Expectation): unknown[] {
  if (Array.isArray(document)) return document;
  const entries = Object.entries<unknown>(document as Record<string, unknown>);
  const arrays = entries.map(([, value]) => value).filter((value) => Array.isArray(value));
  if (arrays.length === 1 && isRecord(arrays[0][0])) return arrays[0] as unknown[];
  if (!expected.headerIn([toRow(0, Object.keys(document))]))
    return entries.flatMap(([id, value]) => expected.recordsFor(id, value));
  if (!entries.every(([, value]) => isNested(value))) return [document];
  const columns = entries as [string, Record<string, unknown>][];
  return Object.keys(columns[0][1]).map((row) =>
    Object.fromEntries(columns.map(([name, column]) => [name, column[row]])),
  );
}

function* documentEntries(records: unknown[]): Generator<Entry> {
  for (const [index, record] of records.entries()) yield [record, index + 1, (index + 1) / records.length];
}

/** A whole number past 2⁵³ has been rounded. It gets an exponent, with which it is not taken for an id. */
function toCell(value: unknown): string {
  if (typeof value === 'string') return value;
  if (typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER) return value.toExponential();
  if (typeof value === 'number' || typeof value === 'boolean') return String(value);
  return Array.isArray(value) && !value.some(isNested) ? value.map(toCell).join('|') : '';
}

/** Visits the values of a record, and those of the objects directly in it under keys such as `user.id`. */
function eachValue(record: Record<string, unknown>, visit: (key: string, value: unknown) => void): void {
  for (const key in record) {
    const value = record[key];
    if (isRecord(value)) for (const inner in value) visit(`${key}.${inner}`, value[inner]);
    else visit(key, value);
  }
}

function rowFor(record: unknown, line: number, keys: Map<string, number>): Row {
  if (keys.size === 0 && Array.isArray(record)) return toRow(line, record.map(toCell));
  if (!isRecord(record)) {
    const problem = record === undefined ? 'this is not valid JSON.' : `${show(record)} is not a record.`;
    return toRow(line, [], { reason: 'invalid JSON', problem });
  }
  const cells = new Array<string>(keys.size).fill('');
  eachValue(record, (key, value) => {
    const position = keys.get(key);
    if (position !== undefined) cells[position] = toCell(value);
  });
  return toRow(line, cells);
}

function* batchesOf(entries: Iterable<Entry>, keys: Map<string, number>): Generator<Batch> {
  let rows: Row[] = [];
  for (const [record, line, fraction] of entries) {
    if (rows.push(rowFor(record, line, keys)) < RECORDS_PER_PAUSE) continue;
    yield { rows, fraction };
    rows = [];
  }
  yield { rows, fraction: 1 };
}

/** The position of each key. Any record may be the first to have one, such as the first with a rating. */
function* keysOf(entries: Iterable<Entry>): Work<Map<string, number>> {
  const keys = new Map<string, number>();
  const add = (key: string) => keys.has(key) || keys.size === MOST_KEYS || keys.set(key, keys.size);
  let count = 0;
  for (const [record] of entries) {
    if (isRecord(record)) eachValue(record, add);
    if (++count % RECORDS_PER_PAUSE === 0) yield;
  }
  return keys;
}

/** The records of a document, or undefined for JSON Lines. */
function documentRecords(text: string, expected: Expectation): unknown[] | undefined {
  try {
    return recordsIn(JSON.parse(text) as object, expected);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    const [[first]] = lineEntries(text);
    if (first !== undefined) return undefined;
    throw new Refusal(0, `the file starts as JSON, but is not valid: ${error.message}`);
  }
}

/** JSON or JSON Lines as a table, with a column for each key. */
export function* jsonSheet(text: string, expected: Expectation): Work<Sheet> {
  const records = documentRecords(text, expected);
  function* entries(): Generator<Entry> {
    for (const entry of records ? documentEntries(records) : lineEntries(text)) {
      const [record, ...place] = entry;
      const rows = isRecord(record) && expected.unnest?.(record);
      if (rows) for (const row of rows) yield [row, ...place];
      else yield entry;
    }
  }
  const keys = yield* keysOf(entries());
  const batches = () => batchesOf(entries(), keys);
  const sample = (yield* sampleOf(batches())).filter(({ cells }) => cells.length > 0);
  if (sample.length === 0) throw new Refusal(0, 'the file has no records.');
  return {
    separator: null,
    unit: records ? 'Record' : 'Line',
    length: text.length,
    keys: keys.size > 0 ? toRow(0, [...keys.keys()]) : undefined,
    sample,
    batches,
  };
}
