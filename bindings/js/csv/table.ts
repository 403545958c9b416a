import { positionsByName, positionsByOrder, type Positions } from './columns.js';
import { declaredSide, evidentSide } from './grid.js';
import { namedHeader, refuseChosenNames, showCells, startsWithNames } from './header.js';
import { lineError, type Row } from './rows.js';
import { isTime } from './times.js';
import type { ColumnChoices, Layout, Separator } from './types.js';

/** Where the data is in a file, and what its columns mean. */
export interface Table {
  form: Layout['form'];
  header?: Row;
  /** The first rows of data. */
  rows: Row[];
  /** The first line that can hold data. */
  firstLine: number;
  /** The most cells that a row may have. */
  width: number;
  positions: Positions;
}

/** Without a header, rows this wide are always understood: user, item, rating, time. */
const USUAL_WIDTH = 4;

function headed(form: Table['form'], [header, ...rows]: Row[], positions: Positions): Table {
  return { form, header, rows, firstLine: header.line + 1, width: header.cells.length, positions };
}

function namedList(rows: Row[], choices: ColumnChoices): Table {
  return headed('list', rows, positionsByName(rows[0], rows.slice(1), choices));
}

/** Short rows at the top, such as "Exported on,2024-01-31", may be notes or may be interactions. */
function refuseNotes(rows: Row[]): void {
  const start = rows.findIndex(({ cells }) => cells.length > 2);
  const below = rows.slice(start);
  if (start < 1 || below.length < 2 || below.some(({ cells }) => cells.length <= 2)) return;
  const note = rows
    .slice(0, start)
    .find(({ cells }) => cells.some((cell) => /[ :]/.test(cell) || isTime(cell)));
  if (note)
    throw lineError(
      note.line,
      `${showCells(note)} could be a note or an interaction. Give the table a header.`,
    );
}

function bareList(rows: Row[], choices: ColumnChoices): Table {
  refuseNotes(rows);
  const widest = Math.max(...rows.map(({ cells }) => cells.length));
  const positions = positionsByOrder(rows, widest, choices);
  return { form: 'list', rows, firstLine: rows[0].line, width: Math.max(widest, USUAL_WIDTH), positions };
}

/** Finds the table in the first rows of a file. */
export function findTable(sample: Row[], choices: ColumnChoices): Table {
  // A row of one cell above the table is a title.
  const rows = sample.slice(sample.findIndex(({ cells }) => cells.length > 1));
  const mayBeGrid = Object.values(choices).every((choice) => choice === undefined);
  const declared = mayBeGrid && declaredSide(rows[0].cells[0]);
  if (declared) return headed('grid', rows, { [declared]: 0 });
  const header = namedHeader(rows, choices);
  if (header) return namedList(rows.slice(rows.indexOf(header)), choices);
  refuseChosenNames(rows[0], choices);
  const side = mayBeGrid && evidentSide(rows);
  if (side) return headed('grid', rows, { [side]: 0 });
  return startsWithNames(rows) ? namedList(rows, choices) : bareList(rows, choices);
}

export function layoutOf({ form, header, rows, positions }: Table, separator: Separator): Layout {
  const present = Object.entries(positions).filter(
    ([, position]) => header ?? rows.some(({ cells }) => position < cells.length),
  );
  const columns = present.map(
    ([field, position]) => [field, { position, name: header?.cells[position] ?? null }] as const,
  );
  return { form, separator, headerLine: header?.line ?? null, columns: Object.fromEntries(columns) };
}
