import { isAbsent, toNumber } from '../cells/numbers.js';
import { Placeholders } from '../cells/placeholders.js';
import type { Suggestion } from '../types.js';
import { isNumbered } from './header.js';
import { meaningOf, meaningsOf } from './names.js';
import { isRatingSized, type Region } from './region.js';

type Side = 'user' | 'item';

/** Above this width, a name such as "Time" in the header is taken for a title. */
const WIDEST_LIKELY_LIST = 8;

const LARGEST_STAR_RATING = 10;

export function sideNamed(name: string): Side | undefined {
  const field = meaningOf(name)?.field;
  return field === 'user' || field === 'item' ? field : undefined;
}

/** The side that a corner such as `user/item` declares. */
export function declaredSide(corner: string): Side | undefined {
  const [down, across] = corner.split(/[/\\]/, 2).map(sideNamed);
  return down && across && down !== across ? down : undefined;
}

/** Whether every cell to the right of the first column is blank or passes `test`. */
export const bodyHoldsOnly = ({ rows }: Region, test: (cell: string) => boolean) =>
  rows.every(({ cells }) => cells.every((cell, position) => position === 0 || isAbsent(cell) || test(cell)));

export const hasGaps = ({ rows, top }: Region) =>
  rows.some(({ cells }) => cells.length < top.cells.length || cells.some((cell) => isAbsent(cell)));

/** What runs down the side of a table with a header, or undefined unless it is plainly a grid. */
export function evidentSide(region: Region): Side | undefined {
  const [corner, ...names] = region.top.cells;
  const isNarrow = names.length < WIDEST_LIKELY_LIST;
  const hasFieldName = meaningsOf(names).some((meaning) => meaning && meaning.field !== 'event');
  if ((isNarrow && hasFieldName) || !region.isDistinct(0)) return undefined;
  if (corner === '') {
    // A data frame writes its index as a first column with no name, usually counted from 0.
    const mayBeIndex = region.holdsOnly(0, (cell) => /^\d+$/.test(cell)) && isNarrow && !hasGaps(region);
    const isDoubtful =
      region.rows[0]?.cells[0] === '0' || isNumbered(names) || !bodyHoldsOnly(region, isRatingSized);
    return mayBeIndex && isDoubtful ? undefined : 'user';
  }
  // Under a corner such as "user", the second column could be the other id of a list, which is never blank.
  const hasGap = region.cellsAt(1).some((cell) => isAbsent(cell));
  const holdsStars = bodyHoldsOnly(region, (cell) => Math.abs(toNumber(cell)) <= LARGEST_STAR_RATING);
  return names.length > 1 && (hasGap || holdsStars) ? sideNamed(corner) : undefined;
}

/** The suggestion to read a table as a grid, if it could be one. */
export function gridSuggestion(region: Region): Suggestion | undefined {
  const hasIds = region.isDistinct(0) && !region.cellsAt(0).includes('');
  if (region.width < 3 || !hasIds || !bodyHoldsOnly(region, isRatingSized)) return undefined;
  const options: Suggestion['options'] = { form: 'grid' };
  if (!region.header) options.header = false;
  const placeholders = new Placeholders();
  for (const { cells, line } of region.rows)
    for (const cell of cells.slice(1)) if (!isAbsent(cell)) placeholders.see(toNumber(cell), line);
  if (placeholders.suspects().includes(99)) options.unrated = [99];
  return { options, purpose: 'if each row is one user, with a rating for each item after the first cell' };
}
