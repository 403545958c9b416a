import { parseIsoTime } from '../../data/fields.js';
import type { DateOrder } from '../types.js';

export const DATE_ORDERS: readonly DateOrder[] = ['dmy', 'mdy', 'ymd'];

const MONTHS = 'january february march april may june july august september october november december'.split(
  ' ',
);

const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? /i;
const DAY =
  /^(\d{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?[-/., ]+(\d\d?|[a-z]{3,9})(?:st|nd|rd|th)?[-/., ]+(\d{1,4})/i;
const CLOCK =
  /^(?:T|,? )(\d\d?)(:\d\d)(:\d\d(?:[.,]\d+)?)? ?([ap]m)? ?(?:Z|UTC|GMT)?([+-]\d\d(?::?\d\d)?)?$/i;
const LONGEST_DATE = 64;

/** A date as written: its three parts, in the file's order, and its time of day. */
export interface WrittenDate {
  parts: [string, string, string];
  /** Milliseconds from midnight UTC. */
  clock: number;
}

const twoDigits = (number: number | string) => String(number).padStart(2, '0');

function parseClock(text: string): number {
  if (text === '') return 0;
  const [, hours, minutes, seconds = '', half, zone = ''] = CLOCK.exec(text) ?? [];
  if (!hours || (half && Number(hours) > 12)) return NaN;
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === 'pm' ? 12 : 0) : hours;
  return parseIsoTime(`1970-01-01T${twoDigits(hour)}${minutes}${seconds.replace(',', '.')}${zone}`);
}

export function splitDate(cell: string): WrittenDate | undefined {
  if (cell.length > LONGEST_DATE) return undefined;
  const text = cell.replace(/\s\s+|[^\S ]/g, ' ').replace(WEEKDAY, '');
  const day = DAY.exec(text);
  if (!day) return undefined;
  const clock = parseClock(text.slice(day[0].length));
  return Number.isNaN(clock) ? undefined : { parts: [day[1], day[2], day[3]], clock };
}

const isWord = (part: string) => part.charAt(0) > '9';

/** The order of a date with a month's name or a leading four-digit year, whatever the rest of the file does. */
export function evidentOrder([first, second]: WrittenDate['parts']): DateOrder | undefined {
  if (isWord(first)) return 'mdy';
  if (first.length === 4) return 'ymd';
  return isWord(second) ? 'dmy' : undefined;
}

/** Milliseconds since 1970 at the start of a day; NaN if that order gives no such day. */
export function startOfDay(parts: WrittenDate['parts'], order: DateOrder): number {
  const [year, month, day] = ['y', 'm', 'd'].map((letter) => parts[order.indexOf(letter)]);
  const monthNumber = isWord(month)
    ? MONTHS.findIndex((name) => name.startsWith(month.toLowerCase())) + 1
    : month;
  // POSIX's rule for two-digit years.
  const century = year.length === 2 ? (year < '69' ? '20' : '19') : '';
  return parseIsoTime(`${century}${year}-${twoDigits(monthNumber)}-${twoDigits(day)}`);
}
