import { InteractionsBuilder, type Interactions } from '../data/interactions.js';
import { located, show } from '../errors.js';
import { limits } from '../limits.js';
import { inRanges, type Work } from '../work.js';
import { refuseSummary } from './grid.js';
import { showCells } from './header.js';
import { NumberReader } from './numbers.js';
import { lineError, lineName, rowBatches, type Row } from './rows.js';
import type { Table } from './table.js';
import { TimeReader } from './times.js';
import type { DateOrder, Field, Separator } from './types.js';

/** Adds the interactions of one row. Its errors name the field; the caller adds the line. */
type AddRow = (row: Row, builder: InteractionsBuilder) => void;

/** A table pasted from a chat or a README ends with one. */
const isCodeFence = ({ cells }: Row) => cells.length === 1 && cells[0] === '```';

/** An accented letter has two spellings in Unicode, and one file can hold both. */
function toId(cell: string | undefined, field: 'user' | 'item'): string {
  if (!cell) throw new TypeError(`the ${field} is blank. Fill it in, or remove the row if it is not data.`);
  if (!/[^ -\u02FF]/.test(cell) || cell.length > limits.idLength) return cell;
  if (cell.includes('\0'))
    throw new TypeError(
      `the ${field} ${show(cell)} has a NUL in it. If the file is UTF-16, pass its encoding.`,
    );
  return cell.normalize();
}

function* readRows(
  text: string,
  separator: Separator,
  table: Table,
  addRow: AddRow,
): Work<InteractionsBuilder> {
  const builder = new InteractionsBuilder(0, text.length >> 4);
  for (const rows of rowBatches(text, separator)) {
    for (const row of rows) {
      if (row.line < table.firstLine || isCodeFence(row)) continue;
      if (row.cells.length > table.width) {
        throw lineError(
          row.line,
          `${showCells(row)} is ${row.cells.length} cells, but the table has ${table.width} columns. ` +
            `Put quotes around any value that has ${show(separator)} in it.`,
        );
      }
      try {
        addRow(row, builder);
      } catch (error) {
        throw located(lineName(row.line), error);
      }
    }
    yield;
  }
  return builder;
}

function* readList(
  text: string,
  separator: Separator,
  table: Table,
  dateOrder?: DateOrder,
): Work<InteractionsBuilder> {
  // No row has a cell at the table's width, so a field that has no column reads as blank.
  const { header, width } = table;
  const { user = width, item = width, rating = width, weight = width, time = width } = table.positions;
  const nameOf = (field: Field, position: number) => {
    if (!header) return `the ${field} column (position ${position}, as there is no header)`;
    const name = header.cells[position];
    return name === field ? `the ${field} column` : `the ${field} column (${show(name)})`;
  };
  const ratings = new NumberReader(nameOf('rating', rating), separator);
  const weights = new NumberReader(nameOf('weight', weight), separator);
  const times = new TimeReader(
    nameOf('time', time),
    table.rows.map(({ cells }) => cells[time]),
    dateOrder,
  );
  const addRow: AddRow = ({ cells, line }, builder) => {
    // Files that were joined end to end repeat their header.
    if (header?.cells.every((name, position) => name === cells[position])) return;
    builder.add(
      toId(cells[user], 'user'),
      toId(cells[item], 'item'),
      ratings.read(cells[rating], line),
      weights.read(cells[weight], line),
      times.read(cells[time], line),
    );
  };
  const builder = yield* readRows(text, separator, table, addRow);
  ratings.checkMarks();
  weights.checkMarks();
  return times.mustReread() ? yield* readRows(text, separator, table, addRow) : builder;
}

function* readGrid(text: string, separator: Separator, table: Table): Work<InteractionsBuilder> {
  const header = table.header!;
  const [down, across] =
    'user' in table.positions ? (['user', 'item'] as const) : (['item', 'user'] as const);
  const seen = new Set<string>();
  yield* inRanges(header.cells.length, (start, end) => {
    try {
      for (const name of header.cells.slice(Math.max(start, 1), end)) {
        refuseSummary(name);
        if (name && seen.has(name)) throw new TypeError(`two columns are named ${show(name)}. Rename one.`);
        seen.add(name);
      }
    } catch (error) {
      throw located(lineName(header.line), error);
    }
  });
  const ratings = new NumberReader('the rating', separator);
  const builder = yield* readRows(text, separator, table, ({ cells, line }, builder) => {
    const id = toId(cells[0], down);
    refuseSummary(id);
    for (let position = 1; position < cells.length; position++) {
      try {
        const rating = ratings.read(cells[position], line);
        if (rating === undefined) continue;
        const other = toId(header.cells[position], across);
        builder.add(down === 'user' ? id : other, down === 'user' ? other : id, rating, undefined, NaN);
      } catch (error) {
        throw located(`in the grid's column ${show(header.cells[position])}`, error);
      }
    }
  });
  ratings.checkMarks();
  return builder;
}

/** Reads every row of a table that has been found in `text`. */
export function* readInteractions(
  text: string,
  separator: Separator,
  table: Table,
  dateOrder?: DateOrder,
): Work<Interactions<string, string>> {
  const builder = yield* (table.form === 'grid' ? readGrid : readList)(text, separator, table, dateOrder);
  if (builder.length === 0) throw lineError(table.firstLine - 1, 'the header has no rows of data below it.');
  return builder.build();
}
