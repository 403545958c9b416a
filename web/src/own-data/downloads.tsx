import { download } from '../files.js';
import { Task } from '../training/task.js';
import { Panel, Problem } from '../ui/panel.js';
import { result, type Result } from './model.js';

const saving = new Task();
result.subscribe(() => (saving.error.value = ''));

export function Downloads({ model, source }: Result) {
  const save = (users: boolean) => () =>
    void saving.run(() => {
      const name = `${source.replace(/\.\w+$/, '')}-${model.algorithm}${users ? '-private' : ''}.bin`;
      download(new Blob([model.save({ users })]), name);
    });
  return (
    <Panel title="5. Take the model">
      <div class="row">
        <button onClick={save(false)}>Download to publish</button>
        <button onClick={save(true)}>Download with its users</button>
      </div>
      <p class="note">
        The first file is for a web page, and leaves the users out. The second has every user’s history, so
        keep it private.
      </p>
      <Problem message={saving.error.value} />
    </Panel>
  );
}
