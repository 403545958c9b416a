import { signal } from '@preact/signals';
import { counted } from '../format.js';
import { JobProgress } from '../training/progress.js';
import { Form } from '../ui/fields.js';
import { keepingFocus, Panel, Problem } from '../ui/panel.js';
import { DropZone, useStrayDrops } from './drop-zone.js';
import { readCatalogue, readFiles, reading, readPasted, readRatings, readSample, trainer } from './inputs.js';
import { kinds } from './kinds.js';
import { Refusal } from './refusal.js';

/** Laying out more text than this in a text area would stall the page. */
const MOST_SHOWN = 100_000;
const EXAMPLE = 'user,item,rating\nu1,Alien,5\nu2,Up,4';

const typed = signal('');
const placeholder = signal(EXAMPLE);

/** A large paste takes the place of what the box held, and is read without being shown. */
function readLargePaste(event: ClipboardEvent): void {
  const text = event.clipboardData?.getData('text') ?? '';
  if (text.length <= MOST_SHOWN) return;
  event.preventDefault();
  typed.value = '';
  placeholder.value = `You pasted ${counted(text.length, 'character')}, too many to show here.`;
  void readPasted(text);
}

function PasteBox() {
  const isEmpty = typed.value.trim() === '';
  return (
    <Form onSubmit={() => isEmpty || readPasted(typed.value)}>
      <label class="field">
        Or paste ratings
        <textarea
          rows={3}
          spellcheck={false}
          placeholder={placeholder.value}
          value={typed.value}
          onInput={(event) => {
            typed.value = event.currentTarget.value;
            placeholder.value = EXAMPLE;
          }}
          onPaste={readLargePaste}
        />
      </label>
      <div class="row">
        <button aria-disabled={isEmpty}>Read the text</button>
      </div>
    </Form>
  );
}

function ReadingProgress() {
  const job = trainer.reading.value;
  if (!job) return null;
  return (
    <div class="row reading">
      <JobProgress job={job} />
      <button class="small" onClick={keepingFocus(() => trainer.cancel())}>
        Stop reading
      </button>
    </div>
  );
}

const offerRatings = (files: File[]) => readFiles(files, readRatings);

export function Source() {
  useStrayDrops(offerRatings);
  return (
    <Panel
      title="1. Add ratings"
      tools={<button onClick={() => void readSample()}>Try the film files</button>}
    >
      <DropZone label="Choose a ratings file" onFiles={offerRatings}>
        or drop it here: CSV, TSV or JSON
      </DropZone>
      <DropZone label="Choose a catalogue" onFiles={(files) => readFiles(files, readCatalogue)}>
        optional: each item’s title, text and tags
      </DropZone>
      <PasteBox />
      <ReadingProgress />
      <Problem message={reading.error.value} />
      <Refusal kind={kinds.ratings} />
      <Refusal kind={kinds.catalogue} />
    </Panel>
  );
}
