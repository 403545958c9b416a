import { isRecord, show } from '../../errors.js';
import { isNumber, toNumber } from '../cells/numbers.js';
import { isTime } from '../cells/times.js';
import { Refusal } from '../refusal.js';
import { showCells, type Expectation, type Row, type Sheet } from '../sheet/sheet.js';
import type { Form, Layout, ReadOptions, Suggestion } from '../types.js';
import { findColumns, hasSplitRating, takenBy, type ListColumns } from './columns.js';
import { declaredSide, evidentSide, sideNamed } from './grid.js';
import { belowTitles, findRegion, headerFinder, isValue, refuseDoubtfulHeader } from './header.js';
import { meaningsOf } from './names.js';
import { isRatingSized, Region } from './region.js';

/** Where the interactions are in a file, and what its columns mean. */
export interface Table extends ListColumns {
  form: Form;
  region: Region;
}

/** Whether a row could be user, item, rating. */
const isRated = ({ cells }: Row) => cells[0] !== '' && cells[1] !== '' && isNumber(cells[2]);

function namesUserAndItem({ cells }: Row): boolean {
  const fields = meaningsOf(cells).map((meaning) => meaning?.field);
  // The ids in "customer,book,5" only happen to be names.
  const isData = cells.length > 2 && cells.slice(2).every(isValue);
  return fields.includes('user') && fields.includes('item') && !isData;
}

function usualHeader(sample: Row[]): Row | undefined {
  const at = sample.findIndex(namesUserAndItem);
  // A header never comes after rows of data.
  const follows = (row: Row) => isRated(row) && row.cells.length === sample[at].cells.length;
  return at < 0 || sample.slice(0, at).some(follows) ? undefined : sample[at];
}

/** One user's entry in `{ ann: { Up: 4 } }`, `{ ann: ['Up'] }` or `{ ann: [{ item: 'Up' }] }`. */
function recordsFor(user: string, value: unknown): unknown[] {
  if (isRecord(value)) return Object.entries(value).map(([item, rating]) => ({ user, item, rating }));
  if (!Array.isArray(value)) return [{ [user]: value }];
  return value.map((item: unknown) => (isRecord(item) ? { user, ...item } : { user, item }));
}

/** An order such as `{ customer, items: [...] }` is a record for each of its items. */
function unnest(record: Record<string, unknown>): unknown[] | undefined {
  for (const key in record) {
    const items: unknown = record[key];
    if (!Array.isArray(items) || !/^(line_?)?(item|product|sku)s?$/i.test(key)) continue;
    const order = Object.fromEntries(Object.entries(record).filter(([other]) => other !== key));
    return items.map((item: unknown) => ({ ...order, ...(isRecord(item) ? item : { item }) }));
  }
}

const isRagged = (form?: Form) => form === 'baskets' || form === 'user-then-items';

export const expectRatings = (options: ReadOptions): Expectation => ({
  headerIn: headerFinder(options, usualHeader),
  isTypical: isRated,
  isRagged: isRagged(options.form),
  recordsFor,
  unnest,
});

/** Short rows at the top, such as "Exported on,2024-01-31", may be notes or may be interactions. */
function refuseNotes({ rows }: Region): void {
  const start = rows.findIndex(({ cells }) => cells.length > 2);
  const below = rows.slice(start);
  if (start < 1 || below.length < 2 || below.some(({ cells }) => cells.length <= 2)) return;
  const note = rows
    .slice(0, start)
    .find(({ cells }) => cells.some((cell) => /[ :]/.test(cell) || isTime(cell)));
  if (note)
    throw new Refusal(
      note.line,
      `${showCells(note)} could be a note or an interaction. Give the table a header.`,
    );
}

/** In the Netflix Prize's files, a line such as "501:" gives the item for the rows below it. */
function refuseBlocks(sample: Row[]): void {
  const heading = sample.find(({ cells }) => cells.length === 1 && /^\d+:$/.test(cells[0]));
  if (!heading) return;
  const problem = `${showCells(heading)} looks like an id for all the rows below it. Write that id in each row.`;
  throw new Refusal(heading.line, problem);
}

/** Between spaces, the words of a comment would pass for names or ids. */
function refuseComment({ top }: Region): void {
  if (/^(#$|%)/.test(top.cells[0]))
    throw new Refusal(
      top.line,
      `${show(top.cells.join(' '))} looks like a comment. Remove it, or its mark if it is a header.`,
    );
}

/** Lines of many lengths, or of words where a list has numbers, are each one user's items. */
function refuseRagged(region: Region): void {
  const { rows, top, width } = region;
  const lengths = rows.map(({ cells }) => cells.length);
  const shareOf = (length: number) => lengths.filter((each) => each === length).length / rows.length;
  if (lengths.some((length) => shareOf(length) === 1 || (length > 2 && shareOf(length) >= 0.8))) return;
  const isList = region.valuesAt(2).every(isRatingSized) && region.valuesAt(3).every(isTime);
  const hasFractions = rows.some(({ cells }) => cells.some((cell) => toNumber(cell) % 1 > 0));
  if (
    isList ||
    hasFractions ||
    hasSplitRating(region) ||
    [1, 2, 3].some((position) => position < width && region.holdsOnly(position, isTime))
  )
    return;
  const later = new Set(rows.flatMap(({ cells }) => cells.slice(1)));
  const startsWithItem = !region.isDistinct(0) || rows.some(({ cells }) => later.has(cells[0]));
  const suggestions: Suggestion[] = [];
  if (!region.countsUp(0))
    suggestions.push({ options: { form: 'baskets' }, purpose: "if each line is one user's items" });
  if (region.countsUp(0) || !startsWithItem)
    suggestions.push({
      options: { form: 'user-then-items' },
      purpose: 'if each line is a user and then their items',
    });
  const range = `${Math.min(...lengths)} to ${width}`;
  throw new Refusal(
    top.line,
    `there is no header, and rows such as ${showCells(top)} have from ${range} cells.`,
    suggestions,
  );
}

/** A table in a form that the caller named, other than a list. */
function namedTable(
  sheet: Sheet,
  form: Form,
  { header = form === 'grid', columns = {}, events }: ReadOptions,
): Table {
  const rows = form === 'grid' ? belowTitles(sheet.sample) : sheet.sample;
  const region = header ? Region.under(rows[0], rows) : new Region(rows);
  const chosen = Object.entries(columns).filter(([, choice]) => choice !== undefined);
  const corner = region.nameAt(0);
  const named = form === 'grid' ? (declaredSide(corner) ?? sideNamed(corner)) : undefined;
  const side =
    form === 'grid' && columns.item === 0 ? 'item' : columns.user === 0 ? 'user' : (named ?? 'user');
  if (sheet.keys || events || chosen.some(([field, choice]) => field !== side || choice !== 0))
    throw new Refusal(
      0,
      `only a list has JSON keys, events or columns to choose, but the form is ${show(form)}.`,
    );
  return { form, region, positions: form === 'baskets' ? {} : { [side]: 0 }, fallbacks: [] };
}

/** Finds the table in the first rows of a file. */
export function findTable(sheet: Sheet, options: ReadOptions): Table {
  const { form, header, events, columns = {} } = options;
  if (form && form !== 'list') return namedTable(sheet, form, options);
  const expected = expectRatings(options);
  const isOpen =
    !form && !events && !sheet.keys && Object.values(columns).every((choice) => choice === undefined);
  if (isOpen && header !== false) {
    const rows = belowTitles(sheet.sample);
    const region = Region.under(rows[0], rows);
    const side =
      declaredSide(region.nameAt(0)) ?? (expected.headerIn(rows) ? undefined : evidentSide(region));
    if (side) return { form: 'grid', region, positions: { [side]: 0 }, fallbacks: [] };
  }
  const region = findRegion(sheet, options, expected);
  if (sheet.separator === ' ') refuseComment(region);
  if (header === undefined) refuseDoubtfulHeader(region);
  if (!region.header) {
    refuseBlocks(sheet.sample);
    if (isOpen) refuseRagged(new Region(sheet.sample));
    if (header === undefined) refuseNotes(region);
  }
  return { form: 'list', region, ...findColumns(region, options) };
}

export function tableLayout(sheet: Sheet, table: Table): Layout {
  const { form, region, positions, fallbacks } = table;
  const present = Object.entries(positions).filter(([, position]) => position < region.width);
  return {
    form,
    ...region.layout(sheet, form === 'list' ? takenBy(table) : region.positions),
    columns: Object.fromEntries(present.map(([field, position]) => [field, region.column(position)])),
    ...(fallbacks.length > 0 && { fallbackUsers: fallbacks.map((position) => region.column(position)) }),
  };
}
