import { InteractionsBuilder, type Interactions } from '../../data/interactions.js';
import type { Work } from '../../work.js';
import { IdReader, isBlankId } from '../cells/ids.js';
import type { Table } from '../layout/table.js';
import { Refusal, type Fault } from '../refusal.js';
import type { Row } from '../sheet/sheet.js';
import type { ReadOptions } from '../types.js';
import { gridReader } from './grid.js';
import { listReader } from './list.js';
import type { Scanner } from './scanner.js';

/** Reads the rows of a table in one form. */
export interface FormReader {
  /** The most cells that a row may have. */
  width: number;
  /** Adds the interactions of one row, or else returns what is wrong with it and adds none. */
  read(row: Row, builder: InteractionsBuilder): Fault | undefined;
  /** Throws for what only the whole table shows. Returns false if the rows must be read once more. */
  finish(): boolean;
}

/** Reads lines that each hold one user's items. A basket's user is its line's number. */
function basketReader({ region, form }: Table): FormReader {
  const start = form === 'baskets' ? 0 : 1;
  const users = new IdReader('user', region.cellsAt(0));
  const items = new IdReader('item', region.cellsAt(start));
  function read({ cells, line }: Row, builder: InteractionsBuilder): Fault | undefined {
    const user = start === 0 ? String(line) : users.read(cells[0]);
    if (typeof user === 'object') return user;
    const ids = cells.flatMap((cell, position) =>
      position < start || isBlankId(cell) ? [] : items.read(cell),
    );
    const fault = ids.find((id) => typeof id === 'object');
    if (!fault) for (const item of ids) builder.add(user, item, undefined, undefined, NaN);
    return fault;
  }
  return { width: Infinity, read, finish: () => true };
}

/** Reads every row of a table that has been found. */
export function* readInteractions(
  scanner: Scanner,
  table: Table,
  options: ReadOptions,
): Work<Interactions<string, string>> {
  const { sheet } = scanner;
  let reader: FormReader;
  if (table.form === 'list') reader = listReader(sheet, table, options);
  else reader = table.form === 'grid' ? yield* gridReader(sheet, table, options) : basketReader(table);
  for (;;) {
    const builder = new InteractionsBuilder(0, sheet.length >> 4);
    yield* scanner.scan(table.region, reader.width, (row) => reader.read(row, builder));
    if (builder.length === 0) throw new Refusal(table.region.top.line, 'the table holds no interactions.');
    if (reader.finish()) return builder.build();
  }
}
