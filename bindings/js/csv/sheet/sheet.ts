import { show } from '../../errors.js';
import type { Fault } from '../refusal.js';
import type { Separator } from '../types.js';

export interface Row {
  /** The line that the row starts on, counted from 1. */
  line: number;
  /** Trimmed, and without the blank cells at the row's end. */
  cells: string[];
  /** The number of cells, with those blank ones. */
  width: number;
  /** Why the row could not be split into cells. */
  fault?: Fault;
}

/** About a millisecond's worth of rows, and the share of the file that ends with them. */
export interface Batch {
  rows: Row[];
  fraction: number;
}

/** A file as rows of cells, before anything is known of what they mean. */
export interface Sheet {
  separator: Separator | null;
  /** What a row's `line` counts. */
  unit: 'Line' | 'Record';
  /** The file's length in characters. */
  length: number;
  /** The keys of JSON records, as a header on line 0. */
  keys?: Row;
  /** The first sound rows, of which there is at least one. */
  sample: Row[];
  /** The rows that are not blank. */
  batches(): Iterable<Batch>;
}

/** What a reader looks for in a file, which settles how the file is cut into rows. */
export interface Expectation {
  /** The row of `sample` that is plainly a header, if any. */
  headerIn(sample: Row[]): Row | undefined;
  /** Whether a row is like those of the reader's usual files. */
  isTypical(row: Row): boolean;
  /** Whether a line may have any number of cells, one included. */
  isRagged?: boolean;
  /** The records for one entry of a JSON object that is keyed by id. */
  recordsFor(id: string, value: unknown): unknown[];
  /** The rows of a JSON record that stands for several. */
  unnest?(record: Record<string, unknown>): unknown[] | undefined;
}

const SAMPLE_ROWS = 100;
const SAMPLE_CELLS = 100_000;

/** The first rows of `batches`, which are what a file's layout is found from. */
export function* sampleOf(batches: Iterable<Batch>): Generator<void, Row[], void> {
  const sample: Row[] = [];
  let cells = 0;
  for (const { rows } of batches) {
    for (const row of rows) {
      cells += row.cells.length;
      if (sample.push(row) === SAMPLE_ROWS || (cells > SAMPLE_CELLS && sample.length > 2)) return sample;
    }
    yield;
  }
  return sample;
}

/** Takes `cells` over. */
export function toRow(line: number, cells: string[], fault?: Fault): Row {
  const width = cells.length;
  for (let index = 0; index < width; index++) cells[index] = cells[index].trim();
  while (cells.at(-1) === '') cells.pop();
  return { line, cells, width, fault };
}

/** The first cells of a row, for an error message. */
export function showCells({ cells }: Row): string {
  return cells.slice(0, 12).map(show).join(', ') + (cells.length > 12 ? ', …' : '');
}
