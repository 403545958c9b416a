import { useSignal } from '@preact/signals';
import type { ReadOptions } from '../training/refusal.js';
import { Checkbox, Form, Select } from '../ui/fields.js';
import { focusPanelOf } from '../ui/panel.js';
import { kinds, type Kind } from './kinds.js';
import { assign, columnsFrom, nameOf, type Assignment } from './roles.js';
import type { Offer } from './slot.js';
import { choices, wordsFor, type ChoiceName } from './wording.js';

interface ReadOptionsProps {
  kind: Kind;
  offer: Offer;
  /** The file's columns as they were read. Those of a refused file have no roles yet. */
  found: Assignment[];
  open?: boolean;
}

/** The options of one file. Give it a new `key` for each reading, from which it starts. */
export function ReadOptionsForm({ kind, offer, found, open }: ReadOptionsProps) {
  const options = useSignal<ReadOptions>(offer.options ?? {});
  const assignments = useSignal(found);
  const wasRead = found.some(({ role }) => role);
  const roles = [...new Set([...kind.roles, ...found.flatMap(({ role }) => role || [])])];
  const set = (changes: ReadOptions) => (options.value = { ...options.value, ...changes });
  const names: ChoiceName[] = [
    'encoding',
    'separator',
    'header',
    ...(kind === kinds.ratings ? (['form', 'dateOrder'] as const) : []),
  ];

  return (
    <details open={open}>
      <summary>Change how {offer.file.name} is read</summary>
      <Form
        onSubmit={(form) => {
          focusPanelOf(form);
          void kind.read({ file: offer.file, options: options.value });
        }}
      >
        <div class="field-grid">
          {assignments.value.map((assignment) => (
            <Select
              key={assignment.column.position}
              label={`Read ${nameOf(assignment.column)} as`}
              blank={wasRead ? 'nothing' : 'auto'}
              choices={['', ...roles]}
              value={assignment.role}
              onValue={(role) => {
                assignments.value = assign(assignments.value, assignment, role);
                set({ columns: columnsFrom(assignments.value, roles, wasRead) });
              }}
            />
          ))}
        </div>
        <div class="field-grid">
          {names.map((name) => {
            const { label, blank, values } = choices[name];
            return (
              <Select
                key={name}
                label={label}
                blank={blank}
                choices={['', ...Object.keys(values)]}
                value={wordsFor(name, options.value[name]) ?? ''}
                onValue={(words) => set({ [name]: values[words] })}
              />
            );
          })}
        </div>
        <Checkbox
          label="Skip rows that cannot be read"
          value={options.value.skipInvalid ?? false}
          onValue={(skipInvalid) => set({ skipInvalid })}
        />
        <div class="row">
          <button>Read {offer.file.name} again</button>
        </div>
      </Form>
    </details>
  );
}
