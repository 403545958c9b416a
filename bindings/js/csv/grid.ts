import { show } from '../errors.js';
import { meaningOf, meaningsOf } from './names.js';
import { isAbsent, toNumber } from './numbers.js';
import type { Row } from './rows.js';

type Side = 'user' | 'item';

/** Above this width, a name such as "Time" in the header is taken for a title. */
const WIDEST_LIKELY_LIST = 8;

const LARGEST_STAR_RATING = 10;

const SUMMARY = /^(?:(?:grand )?total|sum|average|mean)$/i;

function sideNamed(name: string): Side | undefined {
  const field = meaningOf(name)?.field;
  return field === 'user' || field === 'item' ? field : undefined;
}

/** The side that a corner such as `user/item` declares. */
export function declaredSide(corner: string): Side | undefined {
  const [down, across] = corner.split(/[/\\]/, 2).map(sideNamed);
  return down && across && down !== across ? down : undefined;
}

/** What runs down the side of a table that does not declare it, or undefined unless it is plainly a grid. */
export function evidentSide([{ cells: names }, ...rows]: Row[]): Side | undefined {
  const hasFieldName = names.length <= WIDEST_LIKELY_LIST && meaningsOf(names.slice(1)).some(Boolean);
  const hasRepeats = new Set(rows.map(({ cells }) => cells[0])).size < rows.length;
  if (hasFieldName || hasRepeats) return undefined;
  if (names[0] === '') return 'user';
  // Under a corner such as "user", the second column could be the other id of a list, which is never blank.
  const isStars = (cell: string) => isAbsent(cell) || Math.abs(toNumber(cell)) <= LARGEST_STAR_RATING;
  const hasGap = rows.some(({ cells }) => isAbsent(cells[1]));
  const holdsStars = rows.every(({ cells }) => cells.slice(1, WIDEST_LIKELY_LIST).every(isStars));
  return names.length > 2 && (hasGap || holdsStars) ? sideNamed(names[0]) : undefined;
}

/** A row or column of totals would pass for a user or an item. */
export function refuseSummary(label: string): void {
  if (SUMMARY.test(label))
    throw new TypeError(
      `${show(label)} looks like a summary of the grid. Remove its row or column, or rename it.`,
    );
}
