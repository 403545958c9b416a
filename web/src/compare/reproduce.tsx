import { download } from '../files.js';
import { Panel, Scroller } from '../ui/panel.js';
import { codeOf } from './code.js';
import { selected } from './runs.js';

function inWords(value: unknown): string {
  if (typeof value === 'number')
    return String(Number.isInteger(value) ? value : Number(value.toPrecision(3)));
  if (Array.isArray(value)) return value.join(' to ');
  if (typeof value !== 'object' || !value) return String(value);
  return Object.entries(value)
    .map(([name, part]) =>
      part instanceof Object && !Array.isArray(part)
        ? `${name} (${inWords(part)})`
        : `${name} ${inWords(part)}`,
    )
    .join(', ');
}

export function Reproduce() {
  const run = selected.value;
  if (!run) return null;
  const save = () => download(run.bytes, run.file ?? `${run.settings.algorithm}.latentrec`);
  return (
    <Panel
      title={`Code for run ${run.number}`}
      tools={
        <button onClick={save}>
          Download model ({Math.ceil(run.bytes.length / 1000).toLocaleString('en-US')} kB)
        </button>
      }
    >
      <Scroller title="Code">
        <pre>{codeOf(run)}</pre>
      </Scroller>
      <p class="note">With the defaults filled in: {inWords(run.options)}.</p>
    </Panel>
  );
}
