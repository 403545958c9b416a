import { inSlices, type Work } from '../work.js';
import { catalogueLayout, findCatalogue, expectItems } from './layout/catalogue.js';
import { findRegion } from './layout/header.js';
import { findTable, expectRatings, tableLayout } from './layout/table.js';
import { checkItemsOptions, checkRatingsOptions } from './options.js';
import { readCatalogue } from './read/items.js';
import { readInteractions } from './read/ratings.js';
import { Scanner } from './read/scanner.js';
import { FileError, Refusal } from './refusal.js';
import { isJson, jsonSheet } from './sheet/json.js';
import { delimitedSheet } from './sheet/separator.js';
import type { Expectation, Sheet } from './sheet/sheet.js';
import { contentsOf, textOf, type Source } from './sheet/text.js';
import type { Items, Ratings, ReadItemsOptions, ReadOptions } from './types.js';

export { FileError } from './refusal.js';
export type { Source } from './sheet/text.js';
export type * from './types.js';

/** Turns `source` into rows of cells, and gives them to `interpret`. */
async function read<Result>(
  source: Source,
  options: ReadOptions | ReadItemsOptions,
  expected: Expectation,
  interpret: (sheet: Sheet, scanner: Scanner) => Work<Result>,
): Promise<Result> {
  const contents = await contentsOf(source);
  let sheet: Sheet | undefined;
  function* work(): Work<Result> {
    const text = yield* textOf(contents, options.encoding);
    sheet = yield* isJson(text) ? jsonSheet(text, expected) : delimitedSheet(text, options, expected);
    yield;
    const result = yield* interpret(sheet, new Scanner(sheet, options));
    options.onProgress?.({ fraction: 1 });
    return result;
  }
  try {
    return await inSlices(work(), options.signal);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new FileError(
      error,
      options.columns,
      sheet?.unit,
      sheet && findRegion(sheet, options, expected).columns,
    );
  }
}

/**
 * Reads interactions from delimited text, JSON or JSON Lines, ready for `train`. Ids are strings.
 * A file that could be read in two ways is refused with a `FileError`, which has the line, the value and the fix.
 */
export async function readRatings(source: Source, options?: ReadOptions): Promise<Ratings> {
  const given = checkRatingsOptions(options);
  return read(source, given, expectRatings(given), function* (sheet, scanner) {
    const table = findTable(sheet, given);
    const interactions = yield* readInteractions(scanner, table, given);
    return Object.assign(interactions, { layout: tableLayout(sheet, table), skipped: scanner.skipped });
  });
}

/** Reads a catalogue: each item's title, text and attributes. It takes the same kinds of file as `readRatings`. */
export async function readItems(source: Source, options?: ReadItemsOptions): Promise<Items> {
  const given = checkItemsOptions(options);
  return read(source, given, expectItems(given), function* (sheet, scanner) {
    const catalogue = findCatalogue(sheet, given);
    const items = yield* readCatalogue(scanner, catalogue);
    return { ...items, layout: catalogueLayout(sheet, catalogue), skipped: scanner.skipped };
  });
}
