import { show } from '../../errors.js';
import { limits } from '../../limits.js';
import { Refusal, type Fault } from '../refusal.js';
import type { Separator } from '../types.js';

const NUMBER = /^[+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[+-]?\d+)?$/i;
const MAYBE_THOUSANDS = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/;
const ABSENT = /^(?:#?n\/?a|<na>|na[nt]|null|none|\\N)$/i;
const LONGEST_NUMBER = 64;

/** Whether a cell is blank, or is how R, SQL, a data frame or a person writes a blank. */
export const isAbsent = (cell = '') => cell === '' || ABSENT.test(cell);

/** The value of a cell of 1 to 15 digits, and otherwise -1. Most cells are such, and this is faster than a pattern. */
export function wholeNumber(cell: string): number {
  if (cell === '' || cell.length > 15) return -1;
  let number = 0;
  for (let at = 0; at < cell.length; at++) {
    const digit = cell.charCodeAt(at) - 48;
    if (digit < 0 || digit > 9) return -1;
    number = 10 * number + digit;
  }
  return number;
}

/** The number in a cell, with either mark as its decimal mark; NaN for any other text. */
export function toNumber(cell = ''): number {
  const whole = wholeNumber(cell);
  if (whole >= 0) return whole;
  if (cell.length > LONGEST_NUMBER || !NUMBER.test(cell)) return NaN;
  const number = Number(cell);
  return Number.isNaN(number) ? Number(cell.replace(',', '.')) : number;
}

export const isNumber = (cell?: string) => !Number.isNaN(toNumber(cell));

type Mark = '.' | ',';

/** Reads the ratings or weights of one column or grid, and watches for a mark that might separate thousands. */
export class NumberReader {
  /** The marks seen where they can only be decimal marks. */
  readonly #decimal = new Set<Mark>();
  readonly #doubtful = new Map<Mark, { cell: string; line: number }>();
  readonly #least: number;

  constructor(
    private readonly field: 'rating' | 'weight',
    private readonly name: string,
    private readonly separator: Separator | null,
  ) {
    this.#least = field === 'weight' ? 1 / limits.magnitude : -limits.magnitude;
  }

  /** Undefined for a blank. */
  read(cell: string | undefined, line: number): number | undefined | Fault {
    if (!cell) return undefined;
    const number = toNumber(cell);
    if (!(number >= this.#least && number <= limits.magnitude))
      return isAbsent(cell) ? undefined : this.#fault(cell, number);
    const mark = cell.includes('.') ? '.' : cell.includes(',') ? ',' : undefined;
    if (mark) {
      if (cell.length < 5 || !MAYBE_THOUSANDS.test(cell)) this.#decimal.add(mark);
      else if (!this.#doubtful.has(mark)) this.#doubtful.set(mark, { cell, line });
    }
    return number;
  }

  #fault(cell: string, number: number): Fault {
    let accepted = `a number from ${this.#least.toExponential()} to ${limits.magnitude.toExponential()}`;
    if (Number.isNaN(number)) accepted = 'blank or a number, with no unit or thousands separator';
    else if (this.field === 'weight' && number <= 0) accepted = 'above 0';
    return {
      reason: `invalid ${this.field}`,
      problem: `${this.name} is ${show(cell)}, but must be ${accepted}.`,
    };
  }

  /** Throws unless the numbers as a whole show that each mark was a decimal mark. */
  checkMarks(): void {
    for (const [mark, { cell, line }] of this.#doubtful) {
      // Semicolons come from countries where a point separates thousands.
      const isPlausible = this.#decimal.has(mark) || (mark === '.' && this.separator !== ';');
      if (isPlausible && !this.#decimal.has(mark === '.' ? ',' : '.')) continue;
      const [whole, decimal] = [cell.replace(mark, ''), `${cell}0`];
      throw new Refusal(
        line,
        `${this.name} is ${show(cell)}, where the mark could separate decimals or thousands. ` +
          `Use one decimal mark throughout and no thousands separators: ${whole} or ${decimal}.`,
      );
    }
  }
}
