import { isRecord } from '../../errors.js';
import { isNumber } from '../cells/numbers.js';
import { Refusal } from '../refusal.js';
import { showCells, type Expectation, type Row, type Sheet } from '../sheet/sheet.js';
import type { ItemColumnChoices, ItemsLayout, ReadItemsOptions } from '../types.js';
import { findRegion, headerFinder, isValue } from './header.js';
import { meaningsOf, positionsLike } from './names.js';
import type { Region } from './region.js';

/** Where the items are in a file, and what its columns mean. */
export interface Catalogue {
  region: Region;
  item: number;
  title?: number;
  text: number[];
  attributes: number[];
}

const CODE = /^(id|handle|sku|asin|isbn|stockcode)$/;
const TITLE = /^(title|name|titel|titre|titulo|nom|nombre|bezeichnung)$/;
const DESCRIPTION =
  /^(product|item|short|long)?(description|desc|summary|overview|synopsis|plot|abstract|body|bodyhtml|text)$/;
const ATTRIBUTE =
  /^(product|item|main|sub)?(genres?|categor(y|ies)|tags?|keywords|attributes|brand|vendor|manufacturer|department|aisle|collections?|type|authors?|directors?)(name|id)?$/;

/** The columns named for an item: by its id, by its label, as in `product_name`, or bare, as in `product`. */
function itemColumns(names: string[]) {
  const all = meaningsOf(names).flatMap((meaning, at) =>
    meaning?.field === 'item' ? { ...meaning, at } : [],
  );
  const where = (test: (each: (typeof all)[number]) => boolean) => all.filter(test).map(({ at }) => at);
  const codes = positionsLike(CODE, names);
  const labels = positionsLike(/(name|title)$/, names);
  return {
    ids: [...new Set([...codes, ...where(({ isIdentifier, isWeak }) => isIdentifier && !isWeak)])],
    weakIds: where(({ isIdentifier }) => isIdentifier),
    labels: where(({ at }) => labels.includes(at)),
    bare: where(({ isIdentifier, isWeak, at }) => !isIdentifier && !isWeak && !codes.includes(at)),
  };
}

function isHeader({ cells }: Row): boolean {
  const { ids, weakIds } = itemColumns(cells);
  return ids.length + weakIds.length + positionsLike(TITLE, cells).length > 0 && !cells.some(isValue);
}

/** Whether a row could be an id and a title. */
const isTitled = ({ cells }: Row) =>
  cells.length > 1 && /^[^\s,;|]+$/.test(cells[0]) && !cells[0].includes('::');

function usualHeader(sample: Row[]): Row | undefined {
  const header = sample.find(isHeader);
  // A header never comes after rows of data.
  const isData = (row: Row) =>
    row.line < header!.line && row.width === header!.width && /\d/.test(row.cells[0]);
  return header && !sample.some((row) => isData(row) && isTitled(row)) ? header : undefined;
}

/** One item's entry in `{ 7: 'Up' }`, `{ 7: ['Comedy'] }` or `{ 7: { title: 'Up' } }`. */
function recordsFor(id: string, value: unknown): unknown[] {
  return [isRecord(value) ? { id, ...value } : { id, [Array.isArray(value) ? 'tags' : 'title']: value }];
}

export const expectItems = (options: ReadItemsOptions): Expectation => ({
  headerIn: headerFinder(options, usualHeader),
  isTypical: isTitled,
  recordsFor,
});

type Defaults = Record<keyof ItemColumnChoices, (taken: (number | undefined)[]) => number[]>;

function defaultsByName(names: string[]): Defaults {
  const { ids, weakIds, labels, bare } = itemColumns(names);
  const [titles, descriptions] = [TITLE, DESCRIPTION].map((pattern) => positionsLike(pattern, names));
  const firstOf = (...choices: number[][]) => choices.find((positions) => positions.length > 0) ?? [];
  return {
    item: () => firstOf(ids, weakIds, bare, titles, labels),
    title: ([item]) =>
      firstOf(
        titles,
        labels,
        bare.filter((at) => at !== item),
        descriptions.slice(0, 1),
      ),
    text: () => descriptions,
    attributes: (taken) => positionsLike(ATTRIBUTE, names).filter((at) => !taken.includes(at)),
  };
}

/** Without a header: the id, the title and, as in MovieLens, a last column of genres with bars between them. */
function defaultsByOrder(region: Region): Defaults {
  const hasGenres = region.width === 3 && region.valuesAt(2).some((cell) => cell.includes('|'));
  return {
    item: () => [0],
    title: ([item]) => (item === 1 || region.holdsOnly(1, isNumber) ? [] : [1]),
    text: () => [],
    attributes: (taken) => (hasGenres && !taken.includes(2) ? [2] : []),
  };
}

/** Finds the catalogue in the first rows of a file. */
export function findCatalogue(sheet: Sheet, options: ReadItemsOptions): Catalogue {
  const { columns = {} } = options;
  const region = findRegion(sheet, options, expectItems(options));
  const defaults = region.header ? defaultsByName(region.header.cells) : defaultsByOrder(region);
  const find = (field: keyof ItemColumnChoices, ...taken: (number | undefined)[]) =>
    columns[field] === undefined
      ? defaults[field](taken)
      : [columns[field] ?? []].flat().map((choice) => region.locate(field, choice));
  const refusal = (field: string, likely: number[]) =>
    new Refusal(
      region.top.line,
      `there is no ${field} column among ${showCells(region.top)}.`,
      likely.length === 1 ? [region.suggest(field, likely[0])] : [],
      `columns.${field}`,
    );
  const items = find('item');
  // A title can serve as the id, but a first column of an unknown name may be the real one.
  const isTitle = columns.item === undefined && find('title').includes(items[0]);
  if (isTitle && items[0] > 0 && region.isDistinct(0) && !find('attributes').includes(0)) items.unshift(0);
  const item = region.onlyOne('item', items);
  if (item === undefined) throw refusal('item', region.isDistinct(0) ? [0] : []);
  const title = region.onlyOne('title', find('title', item));
  const text = find('text');
  if (columns.text === undefined && title !== undefined && !text.includes(title)) text.unshift(title);
  const attributes = find('attributes', item, title);
  if (title !== undefined || text.length + attributes.length > 0)
    return { region, item, title, text, attributes };
  const isWords = (at: number) => at !== item && region.isDistinct(at) && !region.holdsOnly(at, isValue);
  throw refusal('title', region.positions.filter(isWords));
}

export function catalogueLayout(
  sheet: Sheet,
  { region, item, title, text, attributes }: Catalogue,
): ItemsLayout {
  const column = (position: number) => region.column(position);
  return {
    ...region.layout(sheet, [item, title ?? item, ...text, ...attributes]),
    columns: {
      item: column(item),
      ...(title !== undefined && { title: column(title) }),
      text: text.map(column),
      attributes: attributes.map(column),
    },
  };
}
