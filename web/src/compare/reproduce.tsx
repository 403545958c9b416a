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

const DataLink = ({ name }: { name: string }) => (
  <a href={`data/${name}`} download={name}>
    {name}
  </a>
);

export function Reproduce() {
  const run = selected.value;
  if (!run) return null;
  return (
    <Panel title={`Code for run ${run.number}`}>
      <p class="note">
        Save this as <code>run.mjs</code> beside{' '}
        {run.loadedFrom ?? (
          <>
            <DataLink name="ratings.csv" /> and <DataLink name="films.csv" />
          </>
        )}
        , install latentrec there, and run <code>node run.mjs</code>.
      </p>
      <Scroller title="Code">
        <pre>{codeOf(run)}</pre>
      </Scroller>
      <p class="note">With the defaults filled in: {inWords(run.options)}.</p>
    </Panel>
  );
}
