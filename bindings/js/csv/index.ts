import { inSlices, type Work } from '../work.js';
import { readInteractions } from './interactions.js';
import { readOptions } from './options.js';
import { findSeparator } from './separator.js';
import { findTable, layoutOf } from './table.js';
import { textOf, type Source } from './text.js';
import type { ColumnChoices, DateOrder, Ratings, ReadOptions } from './types.js';

export type { Source } from './text.js';
export type {
  Column,
  ColumnChoices,
  DateOrder,
  Field,
  Layout,
  Ratings,
  ReadOptions,
  Separator,
} from './types.js';

function* readText(text: string, choices: ColumnChoices, dateOrder?: DateOrder): Work<Ratings> {
  const { separator, sample } = yield* findSeparator(text, choices);
  yield;
  const table = findTable(sample, choices);
  const interactions = yield* readInteractions(text, separator, table, dateOrder);
  return Object.assign(interactions, { layout: layoutOf(table, separator) });
}

/**
 * Reads a list or a grid of ratings from delimited text, ready for `train`. Ids are strings.
 * A file that could be read in two ways is refused, with the line, the value and the fix.
 */
export async function readRatings(source: Source, options?: ReadOptions): Promise<Ratings> {
  const { choices, decoder, dateOrder } = readOptions(options);
  return inSlices(readText(await textOf(source, decoder), choices, dateOrder));
}
