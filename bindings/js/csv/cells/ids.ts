import { show } from '../../errors.js';
import { limits } from '../../limits.js';
import type { Fault } from '../refusal.js';
import { wholeNumber } from './numbers.js';

/** How R, SQL, data frames and spreadsheets write a missing id. Case counts, since Nan and Na are names. */
const MISSING = /^(?:#?N\/A|NA|<NA>|NULL|null|NaN|None|undefined|\\N)$/;

/** Whether a cell may need more than to be taken as it is. Few do. */
const UNUSUAL = new RegExp(`[^ -~]|^=|\\.0|[eE]\\+|${MISSING.source}`);

/** `="007"` is how a file keeps a spreadsheet from dropping the zeros. */
const FORMULA = /^="(.*)"$/;

const ROUNDED = /^\d(?:[.,]\d+)?e\+\d\d$/i;

/** An accented letter has two spellings in Unicode, and a space has several. One file can hold them all. */
export const plainText = (cell: string) => cell.replace(/[\u00A0\u2007\u202F]/g, ' ').normalize();

export const isBlankId = (cell = '') => cell === '' || cell === '=""' || MISSING.test(cell);

/** Reads the ids of one column. */
export class IdReader {
  readonly #blank: Fault;
  /** A data frame writes 11 as 11.0 in a column that has blanks. Among other ids, 2.0 may be a version. */
  readonly #isWholeNumbers: boolean;

  /** `sample` is the first cells of the column. */
  constructor(
    private readonly field: 'user' | 'item',
    sample: (string | undefined)[],
  ) {
    this.#blank = { reason: `blank ${field}`, problem: `the ${field} is blank.` };
    this.#isWholeNumbers = sample.every((cell = '') => isBlankId(cell) || /^\d+(\.0+)?$/.test(cell));
  }

  read(cell: string | undefined): string | Fault {
    if (!cell) return this.#blank;
    if (cell.length > limits.idLength)
      return this.#invalid(cell, `is over ${limits.idLength} characters long`);
    if (wholeNumber(cell) >= 0 || !UNUSUAL.test(cell)) return cell;
    if (isBlankId(cell))
      return { ...this.#blank, problem: `the ${this.field} is ${show(cell)}, which stands for a blank.` };
    if (ROUNDED.test(cell)) return this.#invalid(cell, 'is a number that has lost digits. Save ids as text');
    if (this.#isWholeNumbers && /^\d+\.0+$/.test(cell)) return cell.slice(0, cell.indexOf('.'));
    return plainText(cell.replace(FORMULA, '$1'));
  }

  #invalid(cell: string, problem: string): Fault {
    return { reason: `invalid ${this.field}`, problem: `the ${this.field} ${show(cell)} ${problem}.` };
  }
}
