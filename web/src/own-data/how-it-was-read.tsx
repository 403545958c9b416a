import type { Field, Items, Layout, Skipped } from 'latentrec/csv';
import type { ComponentChildren } from 'preact';
import { counted } from '../format.js';
import type { Summary } from '../training/summary.js';
import { keepingFocus, Panel, Scroller } from '../ui/panel.js';
import { catalogue, items, pair, ratings } from './inputs.js';
import { kinds, type Kind } from './kinds.js';
import { ReadOptionsForm } from './read-options.js';
import { assignmentsIn, nameOf } from './roles.js';
import { wordsFor } from './wording.js';

const FIELDS: Field[] = ['user', 'item', 'rating', 'weight', 'time'];
const PREVIEW_ITEMS = 3;

interface PreviewProps {
  title: string;
  layout: Layout | Items['layout'];
  /** Each is a role, or is read from the file's shape and not from a column. */
  fields: string[];
  rows: ComponentChildren[][];
}

function Preview({ title, layout, fields, rows }: PreviewProps) {
  const sourcesOf = (field: string) =>
    assignmentsIn(layout)
      .filter(({ role }) => role === field)
      .map(({ column }) => nameOf(column));
  return (
    <Scroller title={title}>
      <table class="preview">
        <thead>
          <tr>
            {fields.map((field) => (
              <th key={field} scope="col">
                {field} {sourcesOf(field).length > 0 && <small>from {sourcesOf(field).join(', ')}</small>}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((cells, row) => (
            <tr key={row}>
              {cells.map((cell, column) => (
                <td key={column}>{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}

function SkippedRows({ count, reasons }: Skipped) {
  if (count === 0) return null;
  const parts = reasons.map(
    ({ reason, count, firstLine }) => `${reason} in ${count.toLocaleString('en-US')}, from line ${firstLine}`,
  );
  return (
    <p class="note">
      Skipped {counted(count, 'row')}: {parts.join('; ')}.
    </p>
  );
}

/** An accepted file: `summary` follows its name, and `children` preview it. */
function FileCard({ kind, summary, children }: { kind: Kind; summary: string; children: ComponentChildren }) {
  const accepted = kind.slot.accepted.value!;
  const { file, contents, replaced } = accepted;
  const { layout, skipped } = contents;
  const separated = layout.separator
    ? `Separated by ${wordsFor('separator', layout.separator)}, with ${layout.headerLine ? `a header on line ${layout.headerLine}` : 'no header'}.`
    : '';
  // Only a list has a column for each field.
  const found = 'form' in layout && layout.form !== 'list' ? [] : assignmentsIn(layout);
  return (
    <div class="stack file" role="group" aria-label={`${file.name} was read`}>
      <p role="status">
        <strong>{file.name}</strong>: {summary}. {separated} {replaced && `It replaced ${replaced}.`}
      </p>
      <SkippedRows {...skipped} />
      {children}
      <ReadOptionsForm key={contents} kind={kind} offer={accepted} found={found} />
    </div>
  );
}

const shown = (value?: string | number | Date | null) =>
  value instanceof Date ? value.toISOString().slice(0, 10) : value;

function RatingsRead({ layout, rows, users, items, firstRows }: Summary) {
  const fields = FIELDS.filter(
    (field) => layout.columns[field] || firstRows.some((row) => row[field] != null),
  );
  const counts = [counted(rows, 'row'), counted(users, 'user'), counted(items.size, 'item')].join(', ');
  return (
    <FileCard kind={kinds.ratings} summary={`${counts}, as ${wordsFor('form', layout.form)}`}>
      <Preview
        title="The first rows"
        layout={layout}
        fields={fields}
        rows={firstRows.map((row) => fields.map((field) => shown(row[field])))}
      />
    </FileCard>
  );
}

function CatalogueRead({
  file,
  contents: { layout, titles, itemText, itemAttributes },
}: {
  file: File;
  contents: Items;
}) {
  const ids = [...new Set([...titles.keys(), ...itemText.keys(), ...itemAttributes.keys()])];
  const rated = ratings.accepted.value;
  const matched = rated
    ? `, ${ids.filter((id) => rated.contents.items.has(id)).length.toLocaleString('en-US')} of them in the ratings`
    : '';
  const rows = ids
    .slice(0, PREVIEW_ITEMS)
    .map((id) => [id, titles.get(id), itemAttributes.get(id)?.join(', '), itemText.get(id)]);
  return (
    <FileCard kind={kinds.catalogue} summary={counted(ids.length, 'item') + matched}>
      <Preview
        title="The first items"
        layout={layout}
        fields={['item', 'title', 'attributes', 'text']}
        rows={rows}
      />
      <p class="note row">
        {!items.value && 'It came with other ratings, so it is not in use.'}
        {!items.value && rated && (
          <button class="small" onClick={keepingFocus(() => pair(file))}>
            Use it with {rated.file.name}
          </button>
        )}
        <button class="small" onClick={keepingFocus(() => (catalogue.accepted.value = undefined))}>
          Remove the catalogue
        </button>
      </p>
    </FileCard>
  );
}

export function HowItWasRead() {
  const [rated, described] = [ratings.accepted.value, catalogue.accepted.value];
  return (
    <Panel title="2. Check how it was read">
      {rated ? (
        <RatingsRead {...rated.contents} />
      ) : (
        <p class="note">The columns and first rows appear here.</p>
      )}
      {described && <CatalogueRead {...described} />}
    </Panel>
  );
}
