import type { InteractionsBuilder } from '../../data/interactions.js';
import { show } from '../../errors.js';
import { inRanges, type Work } from '../../work.js';
import { IdReader } from '../cells/ids.js';
import { NumberReader, toNumber } from '../cells/numbers.js';
import { Placeholders } from '../cells/placeholders.js';
import { bodyHoldsOnly, hasGaps } from '../layout/grid.js';
import type { Region } from '../layout/region.js';
import type { Table } from '../layout/table.js';
import { Refusal, type Fault } from '../refusal.js';
import type { Row, Sheet } from '../sheet/sheet.js';
import type { ReadOptions } from '../types.js';
import type { FormReader } from './ratings.js';

const SUMMARY = /^(?:(?:grand )?total|sum|average|mean)$/i;

/** A row or column of totals would pass for a user or an item. */
function refuseSummary(label: string, line: number): void {
  if (SUMMARY.test(label))
    throw new Refusal(
      line,
      `${show(label)} looks like a summary of the grid. Remove its row or column, or rename it.`,
    );
}

/** The id of each column, from the header or else its position. */
function* idsAcross({ header, top, width }: Region, field: 'user' | 'item'): Work<(string | Fault)[]> {
  const reader = new IdReader(field, top.cells.slice(1, 100));
  const ids: (string | Fault)[] = [''];
  const seen = new Set<string>();
  yield* inRanges(width, (start, end) => {
    for (let position = Math.max(start, 1); position < end; position++) {
      const id = (ids[position] = header ? reader.read(header.cells[position]) : String(position));
      if (typeof id !== 'string') continue;
      refuseSummary(id, top.line);
      if (seen.has(id)) throw new Refusal(top.line, `two columns are named ${show(id)}. Rename one.`);
      seen.add(id);
    }
  });
  return ids;
}

/** Reads a table with users down its side and items across its top, or the other way round. */
export function* gridReader(
  { separator }: Sheet,
  { region, positions }: Table,
  options: ReadOptions,
): Work<FormReader> {
  const isByUser = 'user' in positions;
  const across = yield* idsAcross(region, isByUser ? 'item' : 'user');
  const down = new IdReader(isByUser ? 'user' : 'item', region.cellsAt(0));
  const ratings = new NumberReader('rating', 'the rating', separator);
  const isFull = !hasGaps(region);
  // A grid of nothing but 0 and 1 says who touched what, and holds no ratings.
  const isTicks =
    !options.unrated && isFull && bodyHoldsOnly(region, (cell) => [0, 1].includes(toNumber(cell)));
  const unrated = isTicks ? [0] : options.unrated;
  const placeholders = new Placeholders(isFull);
  const seen = new Set<string>();

  function read({ cells, line }: Row, builder: InteractionsBuilder): Fault | undefined {
    const id = down.read(cells[0]);
    if (typeof id === 'object') return id;
    refuseSummary(id, line);
    if (!region.header && seen.size === seen.add(id).size)
      throw new Refusal(line, `${show(id)} starts two rows, but the first column of a grid must hold ids.`);
    const found: [other: string, rating: number][] = [];
    for (let position = 1; position < cells.length; position++) {
      const rating = ratings.read(cells[position], line);
      if (rating === undefined || (typeof rating === 'number' && unrated?.includes(rating))) continue;
      const other = across[position];
      if (typeof rating === 'object' || typeof other === 'object') {
        const { reason, problem } = (typeof rating === 'object' ? rating : other) as Fault;
        return { reason, problem: `in the grid's column ${region.label(position)}, ${problem}` };
      }
      if (isTicks && rating !== 1) {
        throw new Refusal(line, `the grid starts with nothing but 0 and 1, and here has ${rating}.`, [
          { options: { unrated: [0] }, purpose: 'if it holds ratings, and 0 means "no rating"' },
        ]);
      }
      found.push([other, rating]);
    }
    for (const [other, rating] of found) {
      if (!unrated) placeholders.see(rating, line);
      builder.add(isByUser ? id : other, isByUser ? other : id, isTicks ? undefined : rating, undefined, NaN);
    }
  }

  function finish(): boolean {
    ratings.checkMarks();
    placeholders.check();
    return true;
  }

  return { width: region.width, read, finish };
}
