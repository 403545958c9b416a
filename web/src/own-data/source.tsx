import { Form } from '../ui/fields.js';
import { Panel, Problem } from '../ui/panel.js';
import { DropZone, useStrayDrops } from './drop-zone.js';
import { ReadOptions } from './read-options.js';
import {
  pasted,
  reading,
  readingTitles,
  readPasted,
  readRatingsFile,
  readSample,
  readTitlesFile,
} from './state.js';

/** Laying out more text than this in a text area would stall the page. */
const MOST_SHOWN = 100_000;

function readLargePaste(event: ClipboardEvent): void {
  const text = event.clipboardData?.getData('text') ?? '';
  if (text.length <= MOST_SHOWN) return;
  event.preventDefault();
  void readPasted(text);
}

export function Source() {
  useStrayDrops(readRatingsFile);
  return (
    <Panel
      title="1. Add ratings"
      tools={<button onClick={() => void readSample()}>Try the film files</button>}
    >
      <DropZone label="Choose a ratings file" onFile={readRatingsFile}>
        or drop it here: a list or a grid, as CSV or TSV
      </DropZone>
      <DropZone label="Choose a titles file" onFile={readTitlesFile}>
        optional: an item id and a title on each line
      </DropZone>
      <Form onSubmit={() => readPasted(pasted.value)}>
        <label class="field">
          Or paste ratings
          <textarea
            rows={4}
            spellcheck={false}
            placeholder={'user,item,rating\nu1,Alien,5\nu2,Up,4'}
            value={pasted.value}
            onInput={(event) => (pasted.value = event.currentTarget.value)}
            onPaste={readLargePaste}
          />
        </label>
        <div class="row">
          <button>Read the text</button>
          <span class="note" role="status">
            {reading.busy.value && 'Reading…'}
          </span>
        </div>
      </Form>
      <Problem message={reading.error.value} />
      <Problem message={readingTitles.error.value} />
      <ReadOptions />
    </Panel>
  );
}
