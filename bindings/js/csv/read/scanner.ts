import { show } from '../../errors.js';
import type { Work } from '../../work.js';
import type { Region } from '../layout/region.js';
import { Refusal, type Fault } from '../refusal.js';
import { showCells, type Row, type Sheet } from '../sheet/sheet.js';
import type { FileOptions, Skipped, Suggestion } from '../types.js';

/** Takes in one row, or else returns what is wrong with it and takes in nothing. */
export type RowReader = (row: Row) => Fault | undefined;

/** A table pasted from a chat or a README ends with one. */
const isCodeFence = ({ cells }: Row) => cells.length === 1 && cells[0] === '```';

/** Files that were joined end to end repeat their header. */
const repeats = (header: Row, { cells }: Row) =>
  cells[0] === header.cells[0] && header.cells.every((name, position) => name === cells[position]);

const rowsCounted = (count: number) => `${count.toLocaleString('en-US')} ${count === 1 ? 'row' : 'rows'}`;

/** Goes through the rows of a table, reports progress, and keeps count of the rows that cannot be read. */
export class Scanner {
  skipped: Skipped = { count: 0, reasons: [] };
  #kept = 0;
  /** The skipped rows that a suggestion of their own would keep. */
  #curable = 0;
  #fraction = 0;

  constructor(
    readonly sheet: Sheet,
    private readonly options: FileOptions,
  ) {}

  /** Gives `read` each row of data. A row of more than `width` cells is faulty. */
  *scan({ header, firstLine }: Region, width: number, read: RowReader): Work<void> {
    this.skipped = { count: 0, reasons: [] };
    this.#kept = this.#curable = 0;
    for (const { rows, fraction } of this.sheet.batches()) {
      for (const row of rows) {
        if (row.line < firstLine || isCodeFence(row) || (header && repeats(header, row))) continue;
        const fault = row.fault ?? (row.cells.length > width ? this.#tooWide(row, width) : read(row));
        if (fault) this.#skip(fault, row.line);
        else this.#kept++;
      }
      if (fraction > this.#fraction && fraction < 1)
        this.options.onProgress?.({ fraction: (this.#fraction = fraction) });
      yield;
    }
    if (this.#kept + this.skipped.count === 0)
      throw new Refusal(firstLine - 1, 'the header has no rows of data below it.');
    // An event that is not listed is left out by choice.
    const faulty = this.skipped.reasons.filter(({ reason }) => reason !== 'unlisted event');
    if (this.#kept === 0) throw this.#refusal(faulty.length > 0 ? faulty : this.skipped.reasons);
    if (faulty.length > 0 && !this.options.skipInvalid) throw this.#refusal(faulty);
  }

  #tooWide(row: Row, width: number): Fault {
    const problem =
      `${showCells(row)} is ${row.cells.length} cells, but the table has ${width} columns. ` +
      `Put quotes around any value that has ${show(this.sheet.separator ?? ',')} in it.`;
    return { reason: 'too many cells', problem };
  }

  #skip({ reason, problem, suggestion }: Fault, firstLine: number): void {
    const { reasons } = this.skipped;
    let entry = reasons.find((each) => each.reason === reason);
    if (!entry) reasons.push((entry = { reason, count: 0, firstLine, problem }));
    entry.count++;
    this.skipped.count++;
    if (!suggestion) return;
    entry.suggestion = suggestion;
    this.#curable++;
  }

  /** Names every kind of faulty row at once, with one suggestion that deals with them all. */
  #refusal(reasons: Skipped['reasons']): Refusal {
    const [first, ...others] = reasons;
    const unit = this.sheet.unit.toLowerCase();
    const problem = [
      first.problem + (first.count > 1 ? ` There are ${rowsCounted(first.count)} like it.` : ''),
      ...others.map(
        ({ firstLine, problem, count }) =>
          `On ${unit} ${firstLine}, ${problem.slice(0, -1)} (${rowsCounted(count)}).`,
      ),
    ].join(' ');
    const cure = reasons.find(({ suggestion }) => suggestion)?.suggestion;
    const lost = reasons.reduce((sum, { count }) => sum + count, 0) - this.#curable;
    const skip: Suggestion = {
      options: { ...cure?.options, skipInvalid: true },
      purpose: cure
        ? `${cure.purpose}, and to leave out the rest of these`
        : `to leave out ${rowsCounted(lost)}`,
    };
    // Where most rows are faulty, the table has been misunderstood, and skipping them would hide that.
    const suggestions = lost === 0 ? [cure!] : lost <= this.#kept + this.#curable ? [skip] : [];
    return new Refusal(first.firstLine, problem, suggestions);
  }
}
