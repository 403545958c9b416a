import { useEffect } from 'preact/hooks';
import { Select } from '../ui/fields.js';
import { Panel, Problem } from '../ui/panel.js';
import { Matrix, type Cell } from './matrix.js';
import type { Solution } from './solution.js';
import * as table from './table.js';

const { USERS, ITEMS, SCALE, cells, method, methods, factors } = table;

const ratingTint = (rating?: number) => (rating === undefined ? 0 : (rating - SCALE[0] + 0.5) / SCALE[1]);

function editableCell(row: number, column: number): Cell {
  const text = cells.value[row][column];
  const content = (
    <input
      aria-label={`${USERS[row]}, item ${ITEMS[column]}`}
      aria-invalid={table.isMistake(text)}
      inputMode="decimal"
      value={text}
      onFocus={(event) => event.currentTarget.select()}
      onInput={(event) => table.setCell(row, column, event.currentTarget.value)}
    />
  );
  return { content, tint: ratingTint(table.ratingIn(text)) };
}

const NO_NUMBER: Cell = { content: '–' };

function Product({
  userFactors,
  itemFactors,
  userOffsets,
  itemOffsets,
  predictions,
  method,
}: Solution & { method: table.Method }) {
  const vectors = [...userFactors, ...itemFactors].filter((vector) => vector !== undefined);
  const largest = Math.max(...vectors.flat().map(Math.abs)) || 1;
  const names = vectors[0].map((_, index) => `f${index + 1}`);
  const { offsets } = methods[method];

  /** One of the numbers of a user or an item: its factors, then its offset. */
  const numberCell = (at: number, factors?: number[], offset?: number): Cell => {
    const value = at < names.length ? factors?.[at] : offset;
    if (value === undefined) return NO_NUMBER;
    return { content: value.toFixed(2), tint: at < names.length ? value / largest : 0 };
  };
  const predictionCell = (row: number, column: number): Cell => {
    const rating = predictions[row][column];
    if (rating === undefined) return NO_NUMBER;
    const filledIn = table.ratingIn(cells.value[row][column]) === undefined;
    return { content: rating.toFixed(1), tint: ratingTint(rating), filledIn };
  };

  return (
    <div class="product">
      <Matrix
        caption="Item factors"
        corner="Factor"
        rows={offsets.items ? [...names, 'offset'] : names}
        columns={ITEMS}
        cell={(at, item) => numberCell(at, itemFactors[item], itemOffsets[item])}
      />
      <Matrix
        caption="User factors"
        corner="User"
        rows={USERS}
        columns={offsets.users ? [...names, 'offset'] : names}
        cell={(user, at) => numberCell(at, userFactors[user], userOffsets[user])}
      />
      <Matrix caption="Predictions" corner="User" rows={USERS} columns={ITEMS} cell={predictionCell} />
    </div>
  );
}

export function Factorization() {
  const solution = table.fitted.value;
  useEffect(() => void table.refit(), [table.problem.value]);
  const mistaken = cells.value.flat().some(table.isMistake);
  return (
    <Panel title="Five users, six items" tools={<button onClick={table.resetCells}>Reset the table</button>}>
      <div class="factorization">
        <div class="stack">
          <div class="field-grid">
            <Select
              label="Algorithm"
              choices={Object.keys(methods) as table.Method[]}
              value={method.value}
              onValue={(chosen) => (method.value = chosen)}
            />
            <Select
              label="Factors"
              choices={['1', '2', '3']}
              value={factors.value}
              onValue={(chosen) => (factors.value = chosen)}
            />
          </div>
          <p class="note">{methods[method.value].rule} Outlined predictions fill in the blanks.</p>
          <Matrix
            caption="Ratings: type 1 to 5"
            corner="User"
            rows={USERS}
            columns={ITEMS}
            cell={editableCell}
          />
        </div>
        {solution ? <Product {...solution} /> : <p class="empty">The factors of the ratings appear here.</p>}
      </div>
      <Problem
        message={mistaken ? 'A rating is a number from 1 to 5. Anything else counts as a blank.' : ''}
      />
      <Problem message={table.fitting.error.value} />
    </Panel>
  );
}
