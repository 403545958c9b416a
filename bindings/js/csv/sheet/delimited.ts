import Papa from 'papaparse';
import { show } from '../../errors.js';
import { Refusal } from '../refusal.js';
import type { Separator } from '../types.js';
import { toRow, type Batch, type Row } from './sheet.js';
import { endOfLine } from './text.js';

/** About a millisecond of parsing, in characters. */
const CHUNK_LENGTH = 1 << 15;

/** A row is parsed in one go, so this bounds the pause and the memory that one stray quote can cost. */
const LONGEST_ROW = 1_000_000;

/** The closing quote is optional, so that a match never fails and backtracks. */
const QUOTED = '"[^"]*(?:""[^"]*)*"?';

/** Files with these separators are often written without quoting, so a quote in them may be plain text. */
const OFTEN_UNQUOTED: readonly Separator[] = ['\t', '::', '|'];

/** Papa Parse takes one kind of line end, one space as a separator, and no space before an opening quote. */
function tidied(chunk: string, separator: Separator): string {
  const text = chunk.replace(/\r\n?/g, '\n');
  if (separator === ' ') return text.replace(new RegExp(`(?<![^ \n])(?:(${QUOTED})| +)`, 'g'), '$1');
  if (!text.includes(' "')) return text;
  return text.replace(new RegExp(`(?<=^|\n|${separator.replace('|', '\\|')}) *(${QUOTED})`, 'g'), '$1');
}

function lineBreaksIn(cells: string[]): number {
  let count = 0;
  for (const cell of cells) {
    for (let at = cell.indexOf('\n'); at >= 0; at = cell.indexOf('\n', at + 1)) count++;
  }
  return count;
}

/** Whether a row of several lines is really several rows of `width` cells, joined by two stray quotes. */
function isJoinedRows(cells: string[], separator: Separator, width: number): boolean {
  if (!OFTEN_UNQUOTED.includes(separator) || width < 2) return false;
  const lines = cells.join(separator).split('\n');
  return lines.every((line) => line === '' || line.split(separator).length === width);
}

/** A line in which a quote opens a cell and does not close it. */
function strayRow(line: number, text: string, separator: Separator): Row {
  const cells = text.split(separator).map((cell) => cell.trim().replace(/^"([^"]*)"$/, '$1'));
  if (OFTEN_UNQUOTED.includes(separator)) return toRow(line, cells);
  const problem =
    `a quote in ${show(text.trim())} does not close at the end of its cell. ` +
    'Put quotes around the whole cell, and double any quote inside it.';
  return toRow(line, cells, { reason: 'stray quote', problem });
}

/** The rows of `text` that are not blank. A stray quote affects its own line alone. */
export function* delimitedBatches(text: string, separator: Separator): Generator<Batch, void, void> {
  const parser = new Papa.Parser({ delimiter: separator, newline: '\n', fastMode: false });
  let [line, width] = [1, 0];
  for (let start = 0, length = CHUNK_LENGTH; start < text.length;) {
    const end = endOfLine(text, start + length);
    if (end - start - length > LONGEST_ROW) {
      const before = lineBreaksIn([tidied(text.slice(start, start + length), separator)]);
      throw new Refusal(
        line + before,
        `the row runs past ${LONGEST_ROW.toLocaleString('en-US')} characters.`,
      );
    }
    const chunk = tidied(text.slice(start, end), separator).replace(/\n$/, '');
    const { data, errors } = parser.parse(chunk || ' ', 0, false) as Papa.ParseResult<string[]>;
    const hasQuotes = chunk.includes('"');
    const firstLine = line;
    const rows: Row[] = [];
    let sound = 0;
    for (const count = errors[0]?.row ?? data.length; sound < count; sound++) {
      const breaks = hasQuotes ? lineBreaksIn(data[sound]) : 0;
      if (breaks > 0 && isJoinedRows(data[sound], separator, width)) break;
      const row = toRow(line, data[sound]);
      if (row.cells.length > 0) width = rows[rows.push(row) - 1].width;
      line += 1 + breaks;
    }
    if (sound === data.length) {
      start = end;
      length = Math.min(2 * length + 64, CHUNK_LENGTH);
    } else {
      for (let passed = firstLine; passed < line; passed++) start = endOfLine(text, start);
      const mayCloseLater =
        errors[0]?.row === sound && errors[0].code === 'MissingQuotes' && end < text.length;
      // A chunk doubles while a quote is open and starts small after a stray one, which keeps the total linear.
      length = mayCloseLater && end - start <= LONGEST_ROW ? 2 * (end - start) : 0;
      if (length === 0)
        rows.push(strayRow(line++, text.slice(start, (start = endOfLine(text, start))), separator));
    }
    yield { rows, fraction: start / text.length };
  }
}
