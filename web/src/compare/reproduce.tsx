import { download } from '../files.js';
import { Panel, Scroller } from '../ui/panel.js';
import { codeOf } from './code.js';
import { selected } from './runs.js';

export function Reproduce() {
  const run = selected.value;
  if (!run) return null;
  const save = () => download(run.bytes, run.file ?? `${run.settings.algorithm}.latentrec`);
  return (
    <Panel
      title={`Code for run ${run.number}`}
      tools={<button onClick={save}>Download model ({Math.ceil(run.bytes.length / 1000)} kB)</button>}
    >
      <Scroller title="Code">
        <pre>{codeOf(run)}</pre>
      </Scroller>
    </Panel>
  );
}
