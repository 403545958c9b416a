import type { Interactions } from '../data/interactions.js';
import { shuffled } from '../data/random.js';
import { readData, rowName } from '../data/read.js';
import { groupedByUser, positionsWhere, subset } from '../data/select.js';
import { fraction, invalid, knownOptions, located, oneOf } from '../errors.js';
import { readSeed } from '../train/options.js';
import type { Data, Id, SplitOptions, Widened } from '../types.js';
import { finish, type Work } from '../work.js';

export interface Split<User extends Id = Id, Item extends Id = Id> {
  training: Interactions<User, Item>;
  testing: Interactions<User, Item>;
}

/** @internal Splits off the rows at `held`. Both parts keep the table's order. */
export function* splitOff(table: Interactions, held: Iterable<number>): Work<Split> {
  const isHeld = new Uint8Array(table.length);
  for (const position of held) isHeld[position] = 1;
  return {
    training: yield* subset(table, yield* positionsWhere(table.length, (row) => isHeld[row] === 0)),
    testing: yield* subset(table, yield* positionsWhere(table.length, (row) => isHeld[row] === 1)),
  };
}

/** Of rows with the same time, the later ones in the table count as later. */
function latest({ rows: { time }, length }: Interactions, count: number): number[] {
  const missing = time ? time.findIndex(Number.isNaN) : 0;
  if (!time || missing >= 0)
    throw located(rowName(missing), invalid('time', undefined, "given in every row to split by 'time'"));
  const sorted = time.slice().sort();
  const earliest = sorted[length - count];
  let ties = sorted.lastIndexOf(earliest) + 1 - (length - count);
  const positions: number[] = [];
  for (let row = length - 1; row >= 0; row--)
    if (time[row] > earliest || (time[row] === earliest && ties-- > 0)) positions.push(row);
  return positions;
}

/** The same share of each user's rows, leaving each at least one. */
function ofEachUser(table: Interactions, holdout: number, seed: number): number[] {
  const { user } = table.rows;
  const order = finish(groupedByUser(table, finish(shuffled(table.length, seed))));
  const positions: number[] = [];
  for (let start = 0, end = 0; start < order.length; start = end) {
    while (end < order.length && user[order[end]] === user[order[start]]) end++;
    const count = Math.min(Math.max(Math.round(holdout * (end - start)), 1), end - start - 1);
    for (let at = start; at < start + count; at++) positions.push(order[at]);
  }
  return positions;
}

/** Splits data into rows to train on and rows to test with. It needs no engine. */
export function split<User extends Id = string, Item extends Id = string>(
  data: Data<User, Item>,
  options?: SplitOptions,
): Split<Widened<User>, Widened<Item>> {
  const {
    holdout: share = 0.2,
    by = 'random',
    seed: givenSeed,
  } = knownOptions('split', options, ['holdout', 'by', 'seed']);
  const [holdout, method, seed] = [
    fraction('holdout', share),
    oneOf('by', by, ['random', 'time', 'user']),
    readSeed(givenSeed),
  ];
  const table = finish(readData(data));
  if (table.length < 2)
    throw new RangeError(
      `The data has ${table.length === 0 ? 'no rows' : 'one row'}, and a split needs at least two.`,
    );
  const count = Math.min(Math.max(Math.round(holdout * table.length), 1), table.length - 1);
  const choose = {
    random: () => finish(shuffled(table.length, seed)).subarray(0, count),
    time: () => latest(table, count),
    user: () => ofEachUser(table, holdout, seed),
  };
  return finish(splitOff(table, choose[method]())) as Split<Widened<User>, Widened<Item>>;
}
