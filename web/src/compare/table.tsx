import { download } from '../files.js';
import { activate, active, defaultModel, type ModelSource } from '../films/model.js';
import { duration, fileSize } from '../format.js';
import { isPersonal, takes } from '../training/algorithms.js';
import { FileButton } from '../ui/fields.js';
import { Panel, Problem, Scroller } from '../ui/panel.js';
import { revealCurves } from './curves.js';
import { runs, runsAreKept, type Run } from './kept-runs.js';
import {
  allHaveRun,
  clearRuns,
  fileNameOf,
  loading,
  loadRun,
  runAll,
  selected,
  selectedNumber,
  training,
} from './runs.js';

const measures = [
  { key: 'rmse', heading: 'RMSE', best: Math.min },
  { key: 'ndcg', heading: 'NDCG@10', best: Math.max },
] as const;

function detailsOf({ settings: { algorithm, ...options }, usesGenres, loadedFrom }: Run): string {
  if (loadedFrom) return loadedFrom;
  const changes = Object.entries(options)
    .filter(([name]) => name !== 'validation')
    .map(([name, value]) => `${name} ${String(value)}`);
  if (usesGenres) changes.push('genres');
  if (!isPersonal(algorithm)) changes.unshift('to beat');
  if (takes(algorithm, 'factors') && !options.validation) changes.push('no validation');
  return changes.join(', ');
}

function UseButton({ label, source }: { label: string; source: ModelSource }) {
  const inUse = active.value?.run === source.run;
  const use = () => {
    if (source.run) selectedNumber.value = source.run;
    void loading.run(() => activate(source));
  };
  return (
    <button class="small" aria-pressed={inUse} onClick={use}>
      {inUse ? 'In use' : 'Use'} <span class="visually-hidden">{label}</span>
    </button>
  );
}

function RunRow({ run }: { run: Run }) {
  const { number, settings, metrics, milliseconds, file, loadedFrom } = run;
  const isSelected = run === selected.value;
  const show = () => {
    selectedNumber.value = number;
    revealCurves();
  };
  return (
    <tr class={isSelected ? 'selected' : undefined}>
      <th scope="row">
        <button class="title" aria-pressed={isSelected} onClick={show}>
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
        <div class="row">
          <UseButton
            label={`run ${number}`}
            source={{ file, run: number, origin: `from ${loadedFrom ?? `run ${number}`}` }}
          />
          <button class="small download" onClick={() => download(file, fileNameOf(run))}>
            <span class="visually-hidden">Download run {number},</span> {fileSize(file.size)}
          </button>
        </div>
      </td>
    </tr>
  );
}

export function RunTable() {
  const waiting = !defaultModel.value;
  const busy = waiting || training.busy.value;
  const nothingToRun = busy || allHaveRun();
  const tools = (
    <div class="row">
      <button aria-disabled={nothingToRun} onClick={() => void (nothingToRun || runAll())}>
        Run them all
      </button>
      <FileButton label="Load a model" disabled={waiting} onFiles={([file]) => loadRun(file)} />
      <button
        aria-disabled={busy}
        onClick={() => void (busy || (confirm('Delete every run and its model?') && clearRuns()))}
      >
        Clear runs
      </button>
    </div>
  );
  return (
    <Panel title="Runs" tools={tools}>
      <p class="note">
        RMSE is the error in predicted stars: lower is better. NDCG@10 is how good the top ten is: higher is
        better. The best of each is marked. A model that predicts stars well can still make a poor list. “Use”
        puts a model behind your list and the map.
      </p>
      <Problem message={loading.error.value} />
      <Scroller title="Table of runs">
        <table class="runs">
          <thead>
            <tr>
              {['Run', ...measures.map(({ heading }) => heading), 'Time', 'Model'].map((heading) => (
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
      <p class="note" role="status">
        {!runsAreKept.value &&
          'This browser will not store the runs, so a reload drops them. Download any that you want.'}
      </p>
      {defaultModel.value && (
        <p class="note row spread">
          The default model, trained on every rating
          <UseButton label="the default model" source={defaultModel.value} />
        </p>
      )}
    </Panel>
  );
}
