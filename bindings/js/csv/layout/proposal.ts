// What to suggest when a list's user or item cannot be found. Nothing here is ever applied without being asked for.
import { isNumber, toNumber } from '../cells/numbers.js';
import { isDate, isTime } from '../cells/times.js';
import { Refusal } from '../refusal.js';
import { showCells } from '../sheet/sheet.js';
import type { ColumnChoices, Suggestion } from '../types.js';
import type { ListColumns, Positions } from './columns.js';
import { gridSuggestion } from './grid.js';
import { isBystander, meaningOf, positionsLike, VISIT, type Field } from './names.js';
import { isRatingSized, type Region } from './region.js';

const MOST_PROPOSALS = 3;

/** Wider than this, a table of small numbers is no list. */
const WIDEST_NUMERIC_LIST = 4;

/** Fewer rows than this can all differ by chance. */
const FEWEST_TELLING_ROWS = 20;

const isIndex = (region: Region, position: number) =>
  position === 0 &&
  region.header &&
  /^(|id|index|row|unnamed: 0)$/i.test(region.nameAt(0)) &&
  region.isDistinct(0);

/** Whether a table without a header starts with a row number, and so not with the user. */
export const isNumberedByRow = (region: Region) =>
  !region.header && region.rows.length >= FEWEST_TELLING_ROWS && region.countsUp(0);

function mayHoldIds(region: Region, position: number): boolean {
  // A column such as "items" may hold several in each cell.
  const between = region.nameAt(position).endsWith('s') ? /[|,; ]/ : /\|/;
  const isId = (cell: string) => !between.test(cell) && (!isNumber(cell) || Number.isInteger(toNumber(cell)));
  const isFilled = region.valuesAt(position).length > 0.9 * region.rows.length;
  return isFilled && region.holdsOnly(position, isId) && !meaningOf(region.nameAt(position));
}

/** Whether each row is another item with its title. */
function isCatalogue(region: Region, { user, item }: Positions): boolean {
  if (user !== undefined || gridSuggestion(region) || !region.isDistinct(item ?? 0)) return false;
  if (region.header)
    return positionsLike(/(title|name|description)$/, region.header.cells).some((at) => at !== item);
  return (
    region.rows.length >= FEWEST_TELLING_ROWS &&
    region.isDistinct(1) &&
    region.valuesAt(1).join('').includes(' ')
  );
}

/** The likely places of the ids that `known` lacks, among the `free` columns. */
function proposeIds(region: Region, known: Positions, free: number[]): Positions[] {
  const visit = positionsLike(VISIT, region.header?.cells).find((at) => free.includes(at));
  const found = known.user === undefined && visit !== undefined ? { user: visit } : {};
  const missing = (['user', 'item'] as const).filter((field) => !(field in known || field in found));
  if (missing.length === 0) return [found];
  const all = free.filter((at) => at !== visit && mayHoldIds(region, at));
  const likely = all.filter((at) => !region.holdsOnly(at, isRatingSized));
  if (missing.length === 1) {
    const candidates = likely.length > 0 ? likely : all.slice(0, 1);
    return candidates.length > MOST_PROPOSALS ? [] : candidates.map((at) => ({ ...found, [missing[0]]: at }));
  }
  // Files without a header have the user first and the item next. Named columns come in any order.
  const hasRival = region.header && likely.some((at) => at > all[1]);
  return all.length < 2 || hasRival ? [] : [{ user: all[0], item: all[1] }];
}

function propose(
  region: Region,
  { positions: known, fallbacks }: ListColumns,
  choices: ColumnChoices,
): Positions[] {
  if (isNumberedByRow(region)) return [];
  const taken = [...Object.values(known), ...fallbacks];
  const free = region.positions.filter((at) => !taken.includes(at) && !isIndex(region, at));
  const wants = (field: Field) => choices[field] === undefined && !(field in known);
  // A long number near the start of a row is more likely an id than a timestamp.
  const time =
    free.find((at) => region.holdsOnly(at, isDate)) ??
    free.findLast((at) => at > 1 && region.holdsOnly(at, isTime));
  const rest = free.filter((at) => at !== time);
  return proposeIds(region, known, rest).flatMap((ids) => {
    const isVaried = (at: number) => region.rows.length === 1 || new Set(region.valuesAt(at)).size > 1;
    const ratings = rest.filter((at) => {
      const isSpare = !Object.values(ids).includes(at) && !(region.header && isBystander(region.nameAt(at)));
      return (
        wants('rating') &&
        !('weight' in known) &&
        isSpare &&
        isVaried(at) &&
        region.holdsOnly(at, isRatingSized)
      );
    });
    // Among several named columns, small numbers are no sign of ratings.
    const isOneOfMany = rest.length > Object.keys(ids).length + 1;
    if (region.header && isOneOfMany) ratings.length = 0;
    return ratings.length > 1 ? [] : { ...ids, rating: ratings[0], time: wants('time') ? time : undefined };
  });
}

function toSuggestion(region: Region, proposal: Positions, choices: ColumnChoices): Suggestion {
  const entries = Object.entries(proposal).filter(([, at]) => at !== undefined);
  const columns: ColumnChoices = Object.fromEntries(
    entries.map(([field, at]) => [field, region.choiceFor(at)]),
  );
  // Without a header the third and fourth columns would be read as the rating and the time.
  for (const [field, usual] of [
    ['rating', 2],
    ['time', 3],
  ] as const) {
    const isLeft = usual < region.width && !Object.values(proposal).includes(usual);
    if (!region.header && isLeft && !(field in columns) && choices[field] === undefined)
      columns[field] = null;
  }
  const isNewHeader = region.header?.line && 'user' in proposal && 'item' in proposal;
  const roles = entries.map(([field, at]) => `${region.label(at)} is the ${field}`);
  return {
    options: isNewHeader ? { header: true, columns } : { columns },
    purpose: `if ${new Intl.ListFormat('en-GB').format(roles)}`,
  };
}

/** The refusal for a list in which only `found` is known. */
export function unknownColumns(region: Region, found: ListColumns, choices: ColumnChoices): Refusal {
  const { top, header } = region;
  const missing = 'user' in found.positions ? 'item' : 'user';
  const refusal = (problem: string, suggestions: Suggestion[]) =>
    new Refusal(top.line, problem, suggestions, `columns.${missing}`);
  const hasVisit = positionsLike(VISIT, header?.cells).length > 0;
  if (!hasVisit && isCatalogue(region, found.positions))
    return new Refusal(
      top.line,
      `${showCells(top)} looks like the start of a catalogue of items, with no users.`,
    );
  const isUnexplained = Object.values(found.positions).every((at) => at === 0);
  const grid = isUnexplained && (header || region.width > WIDEST_NUMERIC_LIST) && gridSuggestion(region);
  const proposals = grid && region.width > WIDEST_NUMERIC_LIST ? [] : propose(region, found, choices);
  const suggestions = [
    ...proposals.map((each) => toSuggestion(region, each, choices)),
    ...(grid ? [grid] : []),
  ];
  if (!header)
    return refusal(
      `there is no header, and ${showCells(top)} does not look like user, item, rating, time.`,
      suggestions,
    );
  const index = isIndex(region, 0)
    ? ' The first looks like an index column, which only numbers the rows.'
    : '';
  return refusal(`there is no ${missing} column among ${showCells(top)}.${index}`, suggestions);
}
