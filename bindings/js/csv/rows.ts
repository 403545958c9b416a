import Papa from 'papaparse';
import { show } from '../errors.js';
import type { Separator } from './types.js';

export interface Row {
  /** The line that the row starts on, counted from 1. */
  line: number;
  /** Trimmed, and without the blank cells at the row's end. */
  cells: string[];
}

/** About a millisecond of parsing, in characters. */
const CHUNK_LENGTH = 1 << 15;

/** A row is parsed in one go, so this bounds the pause and the memory that one stray quote can cost. */
const LONGEST_ROW = 1_000_000;

/** The closing quote is optional, so that a match never fails and backtracks. */
const QUOTED = '"[^"]*(?:""[^"]*)*"?';

export const lineName = (line: number) => `Line ${line}`;

export const lineError = (line: number, problem: string) => new TypeError(`${lineName(line)}: ${problem}`);

/** Papa Parse takes one kind of line end, one space as a separator, and no space before an opening quote. */
function tidied(chunk: string, separator: Separator): string {
  const text = chunk.replace(/\r\n?/g, '\n');
  if (separator === ' ') return text.replace(new RegExp(`(?<![^ \n])(?:(${QUOTED})| +)`, 'g'), '$1');
  if (!text.includes(' "')) return text;
  return text.replace(new RegExp(`(?<![^${separator}\n]) *(${QUOTED})`, 'g'), '$1');
}

function lineBreaksIn(cells: string[]): number {
  let count = 0;
  for (const cell of cells) {
    for (let at = cell.indexOf('\n'); at >= 0; at = cell.indexOf('\n', at + 1)) count++;
  }
  return count;
}

function trimmed(cells: string[]): string[] {
  for (let index = 0; index < cells.length; index++) cells[index] = cells[index].trim();
  while (cells.at(-1) === '') cells.pop();
  return cells;
}

function quoteError(line: number, text: string): TypeError {
  return lineError(
    line,
    `a quote in ${show(text)} does not close at the end of its cell. ` +
      'Put quotes around the whole cell, and double any quote inside it.',
  );
}

/** The rows of `text` that are not blank, in batches that each take little time. */
export function* rowBatches(text: string, separator: Separator): Generator<Row[], void, void> {
  const parser = new Papa.Parser({ delimiter: separator, newline: '\n', fastMode: false });
  let line = 1;
  let unfinished = '';
  for (let start = 0, end; start < text.length; start = end) {
    // An unfinished row is parsed again with the next chunk. Doubling keeps the total linear.
    end = start + Math.min(Math.max(CHUNK_LENGTH, unfinished.length), LONGEST_ROW + 1 - unfinished.length);
    if (text[end - 1] === '\r' && text[end] === '\n') end++;
    const chunk = tidied(unfinished + text.slice(start, end) + (end < text.length ? '' : '\n'), separator);
    const { data, errors, meta } = parser.parse(chunk, 0, true) as Papa.ParseResult<string[]>;
    const hasQuotes = chunk.includes('"');
    const soundRows = errors[0]?.row ?? data.length;
    const rows: Row[] = [];
    for (const cells of data.slice(0, soundRows)) {
      const lines = hasQuotes ? 1 + lineBreaksIn(cells) : 1;
      if (trimmed(cells).length > 0) rows.push({ line, cells });
      line += lines;
    }
    yield rows;
    if (soundRows < data.length) throw quoteError(line, data[soundRows].join(separator));
    unfinished = chunk.slice(meta.cursor);
    if (unfinished.length > LONGEST_ROW) {
      const most = LONGEST_ROW.toLocaleString('en-US');
      throw lineError(line, `the row runs past ${most} characters. Look for a quote that is never closed.`);
    }
  }
  if (unfinished !== '') throw quoteError(line, unfinished);
}
