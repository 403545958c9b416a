import type { InteractionsBuilder } from '../../data/interactions.js';
import { show } from '../../errors.js';
import { IdReader, isBlankId } from '../cells/ids.js';
import { Kinds } from '../cells/kinds.js';
import { NumberReader } from '../cells/numbers.js';
import { Placeholders } from '../cells/placeholders.js';
import { TimeReader } from '../cells/times.js';
import { candidatesFor, takenBy } from '../layout/columns.js';
import { positionsLike, VISIT } from '../layout/names.js';
import type { Table } from '../layout/table.js';
import type { Fault } from '../refusal.js';
import type { Row, Sheet } from '../sheet/sheet.js';
import type { Field, ReadOptions, Suggestion } from '../types.js';
import type { FormReader } from './ratings.js';

/** Without a header, rows this wide are always understood: user, item, rating, time. */
const USUAL_WIDTH = 4;

/** Reads the user of a row: from its own column, or else from the first fallback that is not blank. */
function userReader(table: Table): (cells: string[]) => string | Fault {
  const { region, positions, fallbacks } = table;
  const position = positions.user!;
  const users = new IdReader('user', region.cellsAt(position));
  // Order 17 is not customer 17, so an id from a fallback has its column's name in front.
  const others = fallbacks.map((at) => ({
    at,
    ids: new IdReader('user', region.cellsAt(at)),
    prefix: `${region.nameAt(at) || at}:`,
  }));
  const visit = positionsLike(VISIT, region.header?.cells).find((at) => !takenBy(table).includes(at));
  const suggestion: Suggestion | undefined =
    visit === undefined
      ? undefined
      : {
          options: { columns: { user: [position, ...fallbacks, visit].map((at) => region.choiceFor(at)) } },
          purpose: `to use ${region.label(visit)} where the user is blank`,
        };
  return (cells) => {
    const user = users.read(cells[position]);
    if (typeof user === 'string' || user.reason !== 'blank user') return user;
    const other = others.find(({ at }) => !isBlankId(cells[at]));
    if (!other) return visit === undefined || isBlankId(cells[visit]) ? user : { ...user, suggestion };
    const id = other.ids.read(cells[other.at]);
    return typeof id === 'string' ? other.prefix + id : id;
  };
}

/** Reads a table with one interaction in each row. */
export function listReader({ separator }: Sheet, table: Table, options: ReadOptions): FormReader {
  const { region } = table;
  const width = region.header ? region.width : Math.max(region.width, USUAL_WIDTH);
  // No row has a cell at the table's width, so a field that has no column reads as blank.
  const at = { item: width, rating: width, weight: width, time: width, event: width, ...table.positions };
  const nameOf = (field: Exclude<Field, 'user'>) => {
    if (!region.header) return `the ${field} column (position ${at[field]}, as there is no header)`;
    return `the ${field} column${region.nameAt(at[field]) === field ? '' : ` (${region.label(at[field])})`}`;
  };
  const readUser = userReader(table);
  const items = new IdReader('item', region.cellsAt(at.item));
  const ratings = new NumberReader('rating', nameOf('rating'), separator);
  const weights = new NumberReader('weight', nameOf('weight'), separator);
  const times = new TimeReader(nameOf('time'), region.cellsAt(at.time), options.dateOrder);
  const events = options.events && new Map(Object.entries(options.events));
  const { unrated } = options;
  const placeholders = new Placeholders();
  const kinds = new Kinds();
  const isUnweighed = region.header && !events && at.rating === width;
  const [unweighed = width] = isUnweighed ? candidatesFor('event', region, takenBy(table)) : [];

  function read({ cells, line }: Row, builder: InteractionsBuilder): Fault | undefined {
    const factor = events?.get(cells[at.event]);
    if (events && factor === undefined)
      return {
        reason: 'unlisted event',
        problem: `the event ${show(cells[at.event] ?? '')} has been given no weight.`,
      };
    const item = items.read(cells[at.item]);
    if (typeof item === 'object') return item;
    let rating = ratings.read(cells[at.rating], line);
    if (typeof rating === 'object') return rating;
    const weight = weights.read(cells[at.weight], line);
    if (typeof weight === 'object') return weight;
    const time = times.read(cells[at.time], line);
    if (typeof time === 'object') return time;
    // Last, so that a row which is blamed on its user has nothing else wrong with it.
    const user = readUser(cells);
    if (typeof user === 'object') return user;
    if (rating !== undefined) {
      if (!unrated) placeholders.see(rating, line);
      else if (unrated.includes(rating)) rating = undefined;
    }
    kinds.see(cells[unweighed], line);
    builder.add(user, item, rating, factor === undefined ? weight : factor * (weight ?? 1), time);
  }

  function finish(): boolean {
    ratings.checkMarks();
    weights.checkMarks();
    placeholders.check();
    kinds.check();
    return !times.mustReread();
  }

  return { width, read, finish };
}
