import { invalid, isRecord, knownOptions, numberIn, oneOf, show } from '../errors.js';
import { limits } from '../limits.js';
import { DATE_ORDERS } from './cells/dates.js';
import { SEPARATORS } from './sheet/separator.js';
import type { Form, ReadItemsOptions, ReadOptions } from './types.js';

const FORMS: readonly Form[] = ['list', 'grid', 'baskets', 'user-then-items'];

/** Throws unless `value` suits the option `name`. */
type Check = (name: string, value: unknown) => unknown;

const must =
  (accepted: string, test: (value: unknown) => boolean): Check =>
  (name, value) => {
    if (!test(value)) throw invalid(name, value, accepted);
  };

const among =
  (choices: readonly unknown[]): Check =>
  (name, value) =>
    oneOf(name, value, choices);

const orNull =
  (check: Check): Check =>
  (name, value) =>
    value === null || check(name, value);

/** Checks each option that is given, and refuses any that `checks` does not list. */
function checkAll(owner: string, options: unknown, checks: Record<string, Check>, prefix = ''): void {
  const given = knownOptions(owner, options, Object.keys(checks));
  for (const [name, check] of Object.entries(checks)) {
    if (given[name] !== undefined) check(prefix + name, given[name]);
  }
}

const isColumn = (value: unknown) =>
  typeof value === 'string' ? value.trim() !== '' : Number.isInteger(value) && (value as number) >= 0;

const COLUMN = 'a name in the header or a position counted from 0';
const column = must(COLUMN, isColumn);
const columnList = must(`${COLUMN}, or a list of them`, (value) =>
  Array.isArray(value) ? value.length > 0 && value.every(isColumn) : isColumn(value),
);

const columnsOf =
  (checks: Record<string, Check>): Check =>
  (name, value) => {
    must("an object such as { item: 'Product' }", isRecord)(name, value);
    checkAll(name, value, checks, `${name}.`);
  };

function isEncoding(label: unknown): boolean {
  try {
    return typeof label === 'string' && Boolean(new TextDecoder(label));
  } catch {
    return false;
  }
}

const eventWeights: Check = (name, value) => {
  if (!isRecord(value) || Object.keys(value).length === 0)
    throw invalid(name, value, 'a weight for each kind of event, such as { view: 1, purchase: 5 }');
  for (const [kind, weight] of Object.entries(value))
    numberIn(`The weight of ${show(kind)} in ${name}`, weight, 1 / limits.magnitude, limits.magnitude);
};

const FILE_CHECKS = {
  encoding: must("an encoding's label, such as 'latin1' or 'utf-16le'", isEncoding),
  separator: among(SEPARATORS),
  header: among([true, false]),
  skipInvalid: among([true, false]),
  onProgress: must('a function', (value) => typeof value === 'function'),
  signal: must('an AbortSignal', (value) => isRecord(value) && 'aborted' in value),
};

export function checkRatingsOptions(options: ReadOptions = {}): ReadOptions {
  const optional = orNull(column);
  checkAll('readRatings', options, {
    columns: columnsOf({
      user: columnList,
      item: column,
      rating: optional,
      weight: optional,
      time: optional,
      event: column,
    }),
    form: among(FORMS),
    dateOrder: among(DATE_ORDERS),
    events: eventWeights,
    unrated: must('a list of numbers', (value) => Array.isArray(value) && value.every(Number.isFinite)),
    ...FILE_CHECKS,
  });
  if (options.columns?.event !== undefined) eventWeights('events', options.events);
  return { ...options };
}

export function checkItemsOptions(options: ReadItemsOptions = {}): ReadItemsOptions {
  const several = orNull(columnList);
  checkAll('readItems', options, {
    columns: columnsOf({ item: column, title: orNull(column), text: several, attributes: several }),
    ...FILE_CHECKS,
  });
  return { ...options };
}
