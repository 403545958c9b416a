import { rowName, type Interactions } from '../data/interactions.js';
import { readData } from '../data/read.js';
import { positionsWhere, subset } from '../data/select.js';
import { readSeed } from '../data/fields.js';
import { fraction, invalid, knownOptions, located, oneOf } from '../errors.js';
import type { Data, GivenId, Id, SplitOptions, Widened } from '../types.js';
import { finish, type Work } from '../work.js';
import { countOf, randomKeys, randomPart, randomPartOfEachUser, type Holdout } from './holdout.js';

export interface Split<User extends Id = Id, Item extends Id = Id> {
  training: Interactions<User, Item>;
  testing: Interactions<User, Item>;
}

/** @internal Both parts keep the table's order. */
export function* splitOff(table: Interactions, isHeld: Holdout): Work<Split> {
  return {
    training: yield* subset(table, yield* positionsWhere(table.length, (row) => !isHeld(row))),
    testing: yield* subset(table, yield* positionsWhere(table.length, isHeld)),
  };
}

function timesOf({ rows: { time } }: Interactions): Float64Array {
  const missing = time ? time.findIndex(Number.isNaN) : 0;
  if (time && missing < 0) return time;
  throw located(rowName(missing), invalid('time', undefined, "given in every row to split by 'time'"));
}

/** Of rows with the same time, the later ones in the table count as later. */
function latest(table: Interactions, count: number): Holdout {
  const time = timesOf(table);
  const sorted = time.slice().sort();
  const earliest = sorted[table.length - count];
  let firstTie = table.length;
  for (let ties = sorted.lastIndexOf(earliest) + 1 - (table.length - count); ties > 0; ties--)
    firstTie = time.lastIndexOf(earliest, firstTie - 1);
  return (row) => time[row] > earliest || (time[row] === earliest && row >= firstTie);
}

/** The last row of each user who has more than one. A row without a time is older than one with a time. */
function lastOfEachUser({ userIds, rows: { user, time }, length }: Interactions): Holdout {
  const last = new Int32Array(userIds.length).fill(-1);
  const hasSeveral = new Uint8Array(userIds.length);
  const timeAt = (row: number) => (time && !Number.isNaN(time[row]) ? time[row] : -Infinity);
  for (let row = 0; row < length; row++) {
    const before = last[user[row]];
    if (before >= 0) hasSeveral[user[row]] = 1;
    if (before < 0 || timeAt(row) >= timeAt(before)) last[user[row]] = row;
  }
  return (row) => hasSeveral[user[row]] === 1 && last[user[row]] === row;
}

/** @internal */
export const readMethod = (by: unknown = 'random') => oneOf('by', by, ['random', 'time', 'user', 'last']);

/** @internal */
export function* holdOut(
  table: Interactions,
  by: ReturnType<typeof readMethod>,
  share: number,
  seed: number,
): Work<Holdout> {
  if (table.length < 2)
    throw new RangeError(
      `The data has ${table.length === 0 ? 'no rows' : 'one row'}, and a split needs at least two.`,
    );
  if (by === 'last') return lastOfEachUser(table);
  if (by === 'time') return latest(table, countOf(share, table.length));
  const keys = yield* randomKeys(table, seed);
  return yield* by === 'user'
    ? randomPartOfEachUser(table, keys, share)
    : randomPart(keys, 0, countOf(share, table.length));
}

/** Splits data into rows to train on and rows to test with. It needs no engine. */
export function split<User extends GivenId = string, Item extends GivenId = string>(
  data: Data<User, Item>,
  options?: SplitOptions,
): Split<Widened<User>, Widened<Item>> {
  const { holdout = 0.2, by, seed } = knownOptions('split', options, ['holdout', 'by', 'seed']);
  const how = [readMethod(by), fraction('holdout', holdout), readSeed(seed)] as const;
  const table = finish(readData(data));
  return finish(splitOff(table, finish(holdOut(table, ...how)))) as Split<Widened<User>, Widened<Item>>;
}
