import { useEffect } from 'preact/hooks';
import { defaultModel } from '../films/model.js';
import { StartupProblem } from '../films/status.js';
import { Intro } from '../ui/panel.js';
import { Curves } from './curves.js';
import { RunForm } from './form.js';
import { Reproduce } from './reproduce.js';
import { restoreRuns, training } from './runs.js';
import { RunTable } from './table.js';

export function Compare() {
  const ready = defaultModel.value !== undefined;
  useEffect(() => void (ready && !training.busy.value && restoreRuns()), [ready]);
  return (
    <>
      <Intro title="Train and compare">
        Every run learns from the same four fifths of the film ratings and is measured on the rest.
      </Intro>
      <StartupProblem />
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
