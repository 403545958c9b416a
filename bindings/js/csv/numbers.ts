import { invalid, show } from '../errors.js';
import { lineError } from './rows.js';
import type { Separator } from './types.js';

const NUMBER = /^[+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[+-]?\d+)?$/i;
const MAYBE_THOUSANDS = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/;
const ABSENT = /^(?:n\/?a|null|\\N)$/i;
const LONGEST_NUMBER = 64;

/** Whether a cell is blank, or is how R, SQL or a person writes a blank. */
export const isAbsent = (cell = '') => cell === '' || ABSENT.test(cell);

/** The number in a cell, with either mark as its decimal mark; NaN for any other text. */
export function toNumber(cell = ''): number {
  if (cell.length > LONGEST_NUMBER || !NUMBER.test(cell)) return NaN;
  const number = Number(cell);
  return Number.isNaN(number) ? Number(cell.replace(',', '.')) : number;
}

export const isNumber = (cell?: string) => !Number.isNaN(toNumber(cell));

type Mark = '.' | ',';

/** Reads the numbers of one column or grid, and watches for a mark that might separate thousands. */
export class NumberReader {
  /** The marks seen where they can only be decimal marks. */
  readonly #decimal = new Set<Mark>();
  readonly #doubtful = new Map<Mark, { cell: string; line: number }>();

  constructor(
    private readonly name: string,
    private readonly separator: Separator,
  ) {}

  read(cell: string | undefined, line: number): number | undefined {
    const number = toNumber(cell);
    if (cell === undefined || Number.isNaN(number)) {
      if (isAbsent(cell)) return undefined;
      throw invalid(this.name, cell, 'blank or a number, with no unit or thousands separator');
    }
    const mark = cell.includes('.') ? '.' : cell.includes(',') ? ',' : undefined;
    if (mark) {
      if (!MAYBE_THOUSANDS.test(cell)) this.#decimal.add(mark);
      else if (!this.#doubtful.has(mark)) this.#doubtful.set(mark, { cell, line });
    }
    return number;
  }

  /** Throws unless the numbers as a whole show that each mark was a decimal mark. */
  checkMarks(): void {
    for (const [mark, { cell, line }] of this.#doubtful) {
      // Semicolons come from countries where a point separates thousands.
      const isPlausible = this.#decimal.has(mark) || (mark === '.' && this.separator !== ';');
      if (isPlausible && !this.#decimal.has(mark === '.' ? ',' : '.')) continue;
      const [whole, decimal] = [cell.replace(mark, ''), `${cell}0`];
      throw lineError(
        line,
        `${this.name} is ${show(cell)}, where the mark could separate decimals or thousands. ` +
          `Use one decimal mark throughout and no thousands separators: ${whole} or ${decimal}.`,
      );
    }
  }
}
