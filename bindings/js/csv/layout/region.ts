import { show } from '../../errors.js';
import { isAbsent, toNumber } from '../cells/numbers.js';
import { Refusal } from '../refusal.js';
import { showCells, type Row, type Sheet } from '../sheet/sheet.js';
import type { Column, ColumnChoice, FileLayout, Suggestion } from '../types.js';
import { positionsOf } from './names.js';

/** The top of the widest scale that ratings commonly have. */
const LARGEST_LIKELY_RATING = 100;

export const isRatingSized = (cell?: string) => Math.abs(toNumber(cell)) <= LARGEST_LIKELY_RATING;

/** The part of a sheet that holds a table: its header, if it has one, and its first rows of data. */
export class Region {
  /** The first line that can hold data. */
  readonly firstLine: number;
  /** The number of columns. A header's last ones may have no names. */
  readonly width: number;
  /** The row that messages about the whole table point to. */
  readonly top: Row;

  constructor(
    readonly rows: Row[],
    readonly header?: Row,
  ) {
    this.top = header ?? rows[0];
    this.firstLine = header ? header.line + 1 : rows[0].line;
    this.width = header?.width ?? Math.max(...rows.map(({ cells }) => cells.length));
  }

  /** The table under `header`, which is one of `rows` or comes before them all. */
  static under(header: Row, rows: Row[]): Region {
    return new Region(rows.slice(rows.indexOf(header) + 1), header);
  }

  get positions(): number[] {
    return Array.from({ length: this.width }, (_, position) => position);
  }

  cellsAt(position: number): (string | undefined)[] {
    return this.rows.map(({ cells }) => cells[position]);
  }

  valuesAt(position: number): string[] {
    return this.cellsAt(position).filter((cell): cell is string => !isAbsent(cell));
  }

  /** Whether a column has values, and all of them pass `test`. */
  holdsOnly(position: number, test: (cell: string) => boolean): boolean {
    const values = this.valuesAt(position);
    return values.length > 0 && values.every(test);
  }

  isDistinct(position: number): boolean {
    return new Set(this.cellsAt(position)).size === this.rows.length;
  }

  /** Whether a column counts the rows, from any start. */
  countsUp(position: number): boolean {
    const numbers = this.cellsAt(position).map(toNumber);
    return numbers.length > 1 && numbers.every((number, index) => number === numbers[0] + index);
  }

  nameAt(position: number): string {
    return this.header?.cells[position] ?? '';
  }

  /** A column as a message names it. */
  label(position: number): string {
    return /\D/.test(this.nameAt(position)) ? show(this.nameAt(position)) : `position ${position}`;
  }

  /** A column as a suggestion names it: by name where that is unmistakable. */
  choiceFor(position: number): ColumnChoice {
    const name = this.nameAt(position);
    return /\D/.test(name) && positionsOf(name, this.header!.cells).length === 1 ? name : position;
  }

  /** The suggestion to read one column as `field`. */
  suggest(field: string, position: number, purpose = `if that is the ${field}`): Suggestion {
    return { options: { columns: { [field]: this.choiceFor(position) } }, purpose };
  }

  /** The only one of `candidates` for `field`, if there is any. */
  onlyOne(field: string, candidates: number[]): number | undefined {
    if (candidates.length <= 1) return candidates[0];
    const first = candidates.slice(0, 4);
    throw new Refusal(
      this.top.line,
      `the ${field} column could be ${first.map((at) => `${this.label(at)} (position ${at})`).join(' or ')}.`,
      first.map((position) => this.suggest(field, position)),
    );
  }

  /** The position of a column that the caller chose for `field`. */
  locate(field: string, choice: ColumnChoice): number {
    const refusal = (problem: string) => new Refusal(this.top.line, problem, [], `columns.${field}`);
    if (typeof choice === 'number') {
      if (choice < this.width) return choice;
      throw refusal(`the ${field} is to be at position ${choice}, but they run from 0 to ${this.width - 1}.`);
    }
    const position = this.onlyOne(field, positionsOf(choice, this.header?.cells ?? []));
    if (position !== undefined) return position;
    throw refusal(`there is no column named ${show(choice)} among ${showCells(this.top)}.`);
  }

  column(position: number): Column {
    return { position, name: this.header ? this.nameAt(position) : null };
  }

  /** The columns that have a name or a value. */
  get columns(): Column[] {
    const isThere = (position: number) => this.nameAt(position) !== '' || this.valuesAt(position).length > 0;
    return this.positions.filter(isThere).map((position) => this.column(position));
  }

  /** What the layouts of all files have in common, given the positions that are read. */
  layout({ separator }: Sheet, read: number[]): FileLayout {
    const isRead = new Set(read);
    const unread = this.columns.filter(({ position }) => !isRead.has(position));
    return { separator, headerLine: this.header?.line || null, unread };
  }
}
