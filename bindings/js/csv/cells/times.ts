import { parseIsoTime, readTime } from '../../data/fields.js';
import { show } from '../../errors.js';
import { Refusal, type Fault } from '../refusal.js';
import { DATE_ORDERS, evidentOrder, splitDate, startOfDay, type WrittenDate } from './dates.js';
import { isAbsent, toNumber } from './numbers.js';
import type { DateOrder } from '../types.js';

const COMPACT_DATE = /^((?:19|20)\d\d)(0[1-9]|1[0-2])([0-3]\d)(?:(\d\d)(\d\d)(\d\d))?$/;

/** In seconds, 1973. Smaller numbers are not a clock's timestamps. */
const FIRST_TIMESTAMP = 1e8;

/** Each unit takes over from the one before it in 1973, where that one reaches the year 5138. */
const [FIRST_MICROSECONDS, FIRST_NANOSECONDS, LAST_NANOSECONDS] = [1e14, 1e17, 1e20];

const FIRST_PART = { dmy: 'day', mdy: 'month', ymd: 'year' };

const MOST_REMEMBERED_DAYS = 1 << 16;

/** A spreadsheet stores the dates from 1982 to 2064 as these numbers. */
const isSpreadsheetDay = (cell?: string) => toNumber(cell) >= 30_000 && toNumber(cell) < 60_000;

export const isDate = (cell = '') => splitDate(cell) !== undefined;

export const isTime = (cell = '') => toNumber(cell) >= FIRST_TIMESTAMP || isDate(cell);

function fromTimestamp(number: number): number {
  if (Math.abs(number) < FIRST_MICROSECONDS) return readTime(number);
  if (number < 0 || number >= LAST_NANOSECONDS) return NaN;
  return Math.floor(number / (number < FIRST_NANOSECONDS ? 1e3 : 1e6));
}

/**
 * Reads one column of times. Each date rules out the orders of day, month and year that it does not fit.
 * Until one order is left, a date is read in the first that remains, so see `mustReread` afterwards.
 */
export class TimeReader {
  #orders: readonly DateOrder[];
  /** Why some orders are ruled out, for an error message. */
  #evidence = '';
  #guess?: DateOrder;
  #mayGuess = true;
  readonly #days = new Map<string, number>();
  readonly #isCompact: boolean;
  readonly #isSpreadsheetDays: boolean;

  /** `sample` is the first cells of the column, which show what its numbers are. */
  constructor(
    private readonly name: string,
    sample: (string | undefined)[],
    dateOrder?: DateOrder,
  ) {
    this.#orders = dateOrder ? [dateOrder] : DATE_ORDERS;
    if (dateOrder) this.#evidence = `the order given is ${show(dateOrder)}`;
    const filled = sample.filter((cell) => !isAbsent(cell));
    this.#isCompact = filled.length > 0 && filled.every((cell = '') => COMPACT_DATE.test(cell));
    this.#isSpreadsheetDays = filled.length > 0 && filled.every(isSpreadsheetDay);
  }

  /** Milliseconds since 1970, or NaN for a blank. */
  read(cell: string | undefined, line: number): number | Fault {
    if (cell === undefined) return NaN;
    const time = this.#parse(cell, line);
    if (!Number.isNaN(time) || isAbsent(cell)) return time;
    const accepted = 'a date such as 2021-03-14 or 14 Mar 2021 09:30, or a timestamp counted from 1970';
    return { reason: 'invalid time', problem: `${this.name} is ${show(cell)}, but must be ${accepted}.` };
  }

  /** Whether some dates were read in an order that the column did not bear out. The next pass makes no guess. */
  mustReread(): boolean {
    const guess = this.#guess;
    this.#guess = undefined;
    this.#mayGuess = false;
    this.#days.clear();
    return guess !== undefined && this.#orders.some((order) => order !== guess);
  }

  #parse(cell: string, line: number): number {
    const number = toNumber(cell);
    if (!Number.isNaN(number)) return this.#fromNumber(cell, number, line);
    const iso = parseIsoTime(cell);
    if (!Number.isNaN(iso)) return iso;
    const date = splitDate(cell);
    if (!date) return NaN;
    const key = date.parts.join();
    let day = this.#days.get(key);
    if (day === undefined) {
      day = this.#dayOf(date, cell, line);
      if (this.#days.size < MOST_REMEMBERED_DAYS) this.#days.set(key, day);
    }
    return day + date.clock;
  }

  #fromNumber(cell: string, number: number, line: number): number {
    if (this.#isSpreadsheetDays) {
      throw new Refusal(
        line,
        `${this.name} is ${show(cell)}, which could be a spreadsheet's day number or seconds since 1970. ` +
          'Format the column as dates and save it again.',
        [{ options: { columns: { time: null } }, purpose: 'to do without times' }],
      );
    }
    if (!this.#isCompact) return fromTimestamp(number);
    const [, year, month, day, hours = '00', minutes = '00', seconds = '00'] = COMPACT_DATE.exec(cell) ?? [];
    return parseIsoTime(`${year}-${month}-${day}T${hours}:${minutes}:${seconds}`);
  }

  #dayOf({ parts }: WrittenDate, cell: string, line: number): number {
    const evident = evidentOrder(parts);
    if (evident) return startOfDay(parts, evident);
    const fitting = DATE_ORDERS.filter((order) => !Number.isNaN(startOfDay(parts, order)));
    if (fitting.length === 0) return NaN;
    const orders = this.#orders.filter((order) => fitting.includes(order));
    if (orders.length === 0) {
      throw new Refusal(
        line,
        `${this.name} is ${show(cell)}, which is in the order ${fitting.map(show).join(' or ')}, ` +
          `but ${this.#evidence}. Every date must have the same order.`,
      );
    }
    if (orders.length < this.#orders.length) this.#evidence = `line ${line} has ${show(cell)}`;
    this.#orders = orders;
    const day = startOfDay(parts, orders[0]);
    if (orders.every((order) => startOfDay(parts, order) === day)) return day;
    if (!this.#mayGuess) {
      const doubt = orders.includes('ymd')
        ? 'the year could be first or last'
        : 'day and month could be either way round';
      throw new Refusal(
        line,
        `${this.name} is ${show(cell)}, where ${doubt}.`,
        orders.map((dateOrder) => ({
          options: { dateOrder },
          purpose: `if the ${FIRST_PART[dateOrder]} comes first`,
        })),
      );
    }
    this.#guess ??= orders[0];
    return day;
  }
}
