import { useEffect } from 'preact/hooks';
import { defaultModel, startup } from '../films/model.js';
import { Intro, Problem } from '../ui/panel.js';
import { Curves } from './curves.js';
import { RunForm } from './form.js';
import { Reproduce } from './reproduce.js';
import { runYardsticks, training } from './runs.js';
import { RunTable } from './table.js';

export function Compare() {
  const ready = defaultModel.value !== undefined;
  useEffect(() => void (ready && !training.busy.value && runYardsticks()), [ready]);
  return (
    <>
      <Intro title="Train and compare">
        Every run learns from the same four fifths of the film ratings and is measured on the rest.
      </Intro>
      <Problem message={startup.error.value} />
      <div class="columns">
        <RunForm />
        <div class="stack">
          <Curves />
          <RunTable />
          <Reproduce />
        </div>
      </div>
    </>
  );
}
