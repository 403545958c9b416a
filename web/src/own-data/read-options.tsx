import { Form, Input, Select } from '../ui/fields.js';
import { columns, dateOrder, encoding, FIELDS, offered, readRatingsFile } from './state.js';

/** The options that the reader's messages ask for when a file could be read in two ways. */
export function ReadOptions() {
  const file = offered.value;
  return (
    <details>
      <summary>Reading options</summary>
      <Form onSubmit={() => file && readRatingsFile(file)}>
        <p class="note">
          For a column, give its name in the header, its position counted from 0, or <code>null</code> to
          leave it out.
        </p>
        <div class="field-grid">
          {FIELDS.map((field) => (
            <Input
              key={field}
              label={`${field} column`}
              placeholder="auto"
              value={columns.value[field] ?? ''}
              onValue={(text) => (columns.value = { ...columns.value, [field]: text })}
            />
          ))}
          <Select
            label="encoding"
            choices={['utf-8', 'latin1', 'utf-16le', 'utf-16be', 'shift_jis', 'gbk', 'windows-1251']}
            value={encoding.value}
            onValue={(chosen) => (encoding.value = chosen)}
          />
          <Select
            label="dateOrder"
            blank="auto"
            choices={['', 'dmy', 'mdy', 'ymd']}
            value={dateOrder.value}
            onValue={(chosen) => (dateOrder.value = chosen)}
          />
        </div>
        <div class="row">
          <button disabled={!file}>Read again</button>
        </div>
      </Form>
    </details>
  );
}
