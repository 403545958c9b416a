import type { Model } from 'latentrec';
import { useEffect } from 'preact/hooks';
import { Select } from '../ui/fields.js';
import { Panel, Problem } from '../ui/panel.js';
import { Matrix, type Cell } from './matrix.js';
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

function Solution({ model }: { model: Model }) {
  const users = USERS.map((user) => (model.hasUser(user) ? [...model.userFactors(user)] : []));
  const items = ITEMS.map((item) => (model.hasItem(item) ? [...model.itemFactors(item)] : []));
  const largest = Math.max(...[...users, ...items].flat().map(Math.abs)) || 1;
  const length = Math.max(...items.map((vector) => vector.length));
  const names = Array.from({ length }, (_, index) => `f${index + 1}`);

  const factorCell = (value?: number): Cell =>
    value === undefined ? { content: '–' } : { content: value.toFixed(2), tint: value / largest };
  const predictionCell = (row: number, column: number): Cell => {
    const rating = model.predict(USERS[row], ITEMS[column]);
    const filledIn = table.ratingIn(cells.value[row][column]) === undefined;
    return { content: rating.toFixed(1), tint: ratingTint(rating), filledIn };
  };

  return (
    <div class="product">
      <Matrix
        caption="Item factors"
        corner="Factor"
        rows={names}
        columns={ITEMS}
        cell={(factor, item) => factorCell(items[item][factor])}
      />
      <Matrix
        caption="User factors"
        corner="User"
        rows={USERS}
        columns={names}
        cell={(user, factor) => factorCell(users[user][factor])}
      />
      <Matrix caption="Predictions" corner="User" rows={USERS} columns={ITEMS} cell={predictionCell} />
    </div>
  );
}

export function Factorization() {
  const model = table.fitted.value;
  useEffect(() => void table.refit(), [table.problem.value]);
  const mistaken = cells.value.flat().some(table.isMistake);
  return (
    <Panel title="Five users, six items" tools={<button onClick={table.resetCells}>Reset the table</button>}>
      <div class="factorization">
        <div class="stack">
          <div class="field-grid">
            <Select
              label="Algorithm"
              choices={Object.keys(methods) as (keyof typeof methods)[]}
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
        {model ? <Solution model={model} /> : <p class="empty">The factors of the ratings appear here.</p>}
      </div>
      <Problem
        message={mistaken ? 'A rating is a number from 1 to 5. Anything else counts as a blank.' : ''}
      />
      <Problem message={table.fitting.error.value} />
    </Panel>
  );
}
