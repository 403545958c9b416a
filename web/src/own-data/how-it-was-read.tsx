import type { Field, Layout, Separator } from 'latentrec/csv';
import { counted } from '../format.js';
import type { Summary } from '../training/types.js';
import { focusPanelOf, Panel, Scroller } from '../ui/panel.js';
import { dataset, FIELDS, titles } from './state.js';

const separators: Record<Separator, string> = {
  ',': 'commas',
  ';': 'semicolons',
  '\t': 'tabs',
  '|': 'bars',
  '::': 'double colons',
  ' ': 'spaces',
};

function sourceOf(field: Field, { columns }: Layout): string {
  const column = columns[field];
  if (column) return column.name ? `from “${column.name}”` : `from column ${column.position}`;
  return field === 'rating' ? 'from the cells' : 'from the top row';
}

const shown = (value?: string | number | Date | null) =>
  value instanceof Date ? value.toISOString().slice(0, 10) : value;

function Preview({ name, layout, rows, users, items, firstRows }: Summary & { name: string }) {
  const fields =
    layout.form === 'grid' ? FIELDS.slice(0, 3) : FIELDS.filter((field) => layout.columns[field]);
  return (
    <>
      <p>
        <strong>{name}</strong>: {counted(rows, 'row')}, {counted(users, 'user')},{' '}
        {counted(items.size, 'item')}. A {layout.form}{' '}
        {layout.separator ? `separated by ${separators[layout.separator]}` : 'in JSON'}, with{' '}
        {layout.headerLine ? `a header on line ${layout.headerLine}` : 'no header'}.
      </p>
      <Scroller title="The first rows">
        <table>
          <thead>
            <tr>
              {fields.map((field) => (
                <th key={field} scope="col">
                  {field} <small>{sourceOf(field, layout)}</small>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {firstRows.map((row, index) => (
              <tr key={index}>
                {fields.map((field) => (
                  <td key={field}>{shown(row[field])}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </Scroller>
    </>
  );
}

function TitlesRead({ name, byId }: NonNullable<typeof titles.value>) {
  const items = dataset.value?.items;
  const matched = items && [...byId.keys()].filter((id) => items.has(id)).length;
  const remove = (event: Event) => {
    focusPanelOf(event.target as Element);
    titles.value = undefined;
  };
  return (
    <p class="row spread">
      <span>
        <strong>{name}</strong>: {counted(byId.size, 'title')}
        {matched !== undefined && `, for ${counted(matched, 'item')} in the ratings`}.
      </span>
      <button class="small" onClick={remove}>
        Remove titles
      </button>
    </p>
  );
}

export function HowItWasRead() {
  return (
    <Panel title="2. Check how it was read">
      {dataset.value ? (
        <Preview {...dataset.value} />
      ) : (
        <p class="note">The columns and first rows appear here.</p>
      )}
      {titles.value && <TitlesRead {...titles.value} />}
    </Panel>
  );
}
