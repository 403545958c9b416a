import { activate, active, defaultModel, startup } from '../films/model.js';
import { duration } from '../format.js';
import { FileButton } from '../ui/fields.js';
import { Panel, Problem, Scroller } from '../ui/panel.js';
import {
  allHaveRun,
  loading,
  loadRun,
  runAll,
  runs,
  selected,
  training,
  YARDSTICKS,
  type Run,
} from './runs.js';

const measures = [
  { key: 'rmse', heading: 'RMSE', best: Math.min },
  { key: 'ndcg', heading: 'NDCG@10', best: Math.max },
] as const;

function detailsOf({ settings: { algorithm, ...options }, file }: Run): string {
  if (file) return file;
  const changes = Object.entries(options)
    .filter(([name]) => name !== 'validation')
    .map(([name, value]) => (name === 'itemAttributes' ? 'genres' : `${name} ${String(value)}`));
  if (YARDSTICKS.includes(algorithm)) changes.unshift('to beat');
  else if (!options.validation) changes.push('no validation');
  return changes.join(', ');
}

function UseButton({ label, bytes, origin }: { label: string; bytes: Uint8Array; origin: string }) {
  const inUse = active.value?.bytes === bytes;
  return (
    <button
      class="small"
      aria-pressed={inUse}
      onClick={() => void loading.run(() => activate({ bytes, origin }))}
    >
      {inUse ? 'In use' : 'Use'} <span class="visually-hidden">{label}</span>
    </button>
  );
}

function RunRow({ run }: { run: Run }) {
  const { number, settings, metrics, milliseconds, bytes, file } = run;
  return (
    <tr class={run === selected.value ? 'selected' : undefined}>
      <th scope="row">
        <button class="title" aria-pressed={run === selected.value} onClick={() => (selected.value = run)}>
          <span class="number">{number}</span> {settings.algorithm}
        </button>{' '}
        <small>{detailsOf(run)}</small>
      </th>
      {measures.map(({ key, best }) => {
        const value = metrics?.[key];
        const isBest = value === best(...runs.value.flatMap((other) => other.metrics?.[key] ?? []));
        const text = value?.toFixed(3) ?? '–';
        return <td key={key}>{isBest ? <mark>{text}</mark> : text}</td>;
      })}
      <td>{milliseconds === undefined ? '–' : duration(milliseconds)}</td>
      <td>
        <UseButton
          label={`run ${number}`}
          bytes={bytes}
          origin={file ? `from ${file}` : `from run ${number}`}
        />
      </td>
    </tr>
  );
}

export function RunTable() {
  const waiting = startup.busy.value || startup.error.value !== '';
  const blocked = waiting || training.busy.value || allHaveRun();
  const tools = (
    <div class="row">
      <button aria-disabled={blocked} onClick={() => void (blocked || runAll())}>
        Run them all
      </button>
      <FileButton label="Load a model" disabled={waiting} onFile={loadRun} />
    </div>
  );
  return (
    <Panel title="Runs" tools={tools}>
      <p class="note">
        RMSE is the error in predicted stars: lower is better. NDCG@10 is how good the top ten is: higher is
        better. The best of each is marked. A model that predicts stars well can still make a poor list.
      </p>
      <Problem message={loading.error.value} />
      <Scroller title="Table of runs">
        <table class="runs">
          <thead>
            <tr>
              {['Run', ...measures.map(({ heading }) => heading), 'Time', 'For you'].map((heading) => (
                <th key={heading} scope="col">
                  {heading}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {runs.value.map((run) => (
              <RunRow key={run.number} run={run} />
            ))}
          </tbody>
        </table>
      </Scroller>
      {defaultModel.value && (
        <p class="note row spread">
          The default model, trained on every rating
          <UseButton label="the default model" {...defaultModel.value} />
        </p>
      )}
    </Panel>
  );
}
