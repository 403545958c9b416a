import { integerIn, invalid, isRecord, show } from '../errors.js';
import { limits } from '../limits.js';
import type { Id } from '../types.js';

// Each reader of an optional field returns NaN for an absent value, which is how the engine spells it.

/** A BigInt becomes its digits. */
export function readId(name: string, given: unknown): Id {
  const value = typeof given === 'bigint' ? String(given) : given;
  if (Number.isInteger(value) && !Number.isSafeInteger(value))
    throw invalid(
      name,
      value,
      'a string or a BigInt: numbers this large lose their last digits, so two ids can become one',
    );
  if (typeof value === 'number' ? Number.isFinite(value) : typeof value === 'string' && value !== '') {
    const id = value as Id;
    if (typeof id === 'number' || id.length <= limits.idLength) return id;
    throw new RangeError(`${name} has ${id.length} characters, and the limit is ${limits.idLength}.`);
  }
  throw invalid(name, value, 'a non-empty string or a finite number');
}

/** The least and the most that each may be. */
export const RATINGS = [-limits.magnitude, limits.magnitude] as const;
export const WEIGHTS = [1 / limits.magnitude, limits.magnitude] as const;

export function readRating(value: unknown): number {
  if (typeof value === 'number' && value >= RATINGS[0] && value <= RATINGS[1]) return value;
  if (value === undefined || value === null) return NaN;
  throw invalid(
    'rating',
    value,
    `a number within ±${limits.magnitude.toExponential()}, or absent for an unrated interaction`,
  );
}

/** For a model that knows no scale. NaN, which is no rating, passes. */
export function requireThumb(rating: number): void {
  if (rating > 0 && rating !== 1)
    throw invalid(
      'rating',
      rating,
      '1 for a like, or 0 or less for a dislike, as this model was trained without ratings. For others, train it with a scale, such as scale: [1, 5]',
    );
}

const RATING_NAMES = /^(ratings?|stars?|rate|votes?|grade|score)$/i;

/** Refuses a row that has its rating under another name. A history may be a list from `recommend`, with a `score`. */
export function requireNamedRating(row: unknown, mayHaveScore = false): void {
  if (!isRecord(row) || 'rating' in row) return;
  for (const name in row) {
    if (
      !RATING_NAMES.test(name) ||
      Number.isNaN(parseFloat(row[name] as string)) ||
      (mayHaveScore && name === 'score')
    )
      continue;
    throw new TypeError(
      `the row has ${show(name)} and no rating. If that is its rating, name it rating; if not, add rating: null.`,
    );
  }
}

export function readWeight(value: unknown): number {
  if (typeof value === 'number' && value >= WEIGHTS[0] && value <= WEIGHTS[1]) return value;
  if (value === undefined || value === null) return NaN;
  throw invalid(
    'weight',
    value,
    `a positive number, from ${1 / limits.magnitude} to ${limits.magnitude.toExponential()}`,
  );
}

export function readSeed(value: unknown = 0): number {
  return integerIn('seed', value, 0, Number.MAX_SAFE_INTEGER);
}

export function readAttributeNames(list: unknown): string[] {
  if (Array.isArray(list) && list.every((name) => typeof name === 'string' && name !== ''))
    return list as string[];
  throw invalid('attributes', list, "an array of non-empty strings, such as ['f', 'age:25-34']");
}

const ISO_TIME = /^(\d{4}-\d\d-(\d\d))(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d(?::?\d\d)?)?)?$/;
const LATEST_DATE = 8.64e15;
const FIRST_MILLISECONDS = 1e11;

/** Milliseconds since 1970 for an ISO date or time, in UTC unless it has a zone; NaN for any other text. */
export function parseIsoTime(text: string): number {
  const [, date, day, clock = '00:00', zone = 'Z'] = ISO_TIME.exec(text) ?? [];
  // Some engines roll 30 February over into March.
  if (!date || (Number(day) > 28 && new Date(date).getUTCDate() !== Number(day))) return NaN;
  const offset = zone === 'Z' ? zone : `${zone.slice(0, 3)}:${zone.length > 3 ? zone.slice(-2) : '00'}`;
  return Date.parse(`${date}T${clock}${offset}`);
}

/** Milliseconds since 1970. */
export function readTime(value: unknown): number {
  if (value === undefined || value === null) return NaN;
  let time = NaN;
  if (typeof value === 'number') time = Math.abs(value) < FIRST_MILLISECONDS ? value * 1000 : value;
  else if (typeof value === 'string') time = parseIsoTime(value);
  else if (value instanceof Date) time = value.getTime();
  if (Math.abs(time) <= LATEST_DATE) return time;
  throw invalid(
    'time',
    value,
    'a Date, an ISO string such as "2021-03-14T09:30:00Z", or seconds or milliseconds since 1970',
  );
}
