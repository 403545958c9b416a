import { signal } from '@preact/signals';
import { download } from '../files.js';
import { messageOf } from '../format.js';
import { Task } from '../training/task.js';
import { Checkbox } from '../ui/fields.js';
import { Panel, Problem } from '../ui/panel.js';
import { result, type Result } from './model.js';

const saving = new Task();
const isPublic = signal(false);

// The next model may be of real people.
result.subscribe(() => {
  saving.error.value = '';
  isPublic.value = false;
});

function save({ model, source }: Result, users: boolean): void {
  const name = `${source.replace(/\.\w+$/, '')}-${model.algorithm}${users ? '-private' : ''}.bin`;
  try {
    download(new Blob([model.save({ users, minUsers: isPublic.value ? 1 : undefined })]), name);
  } catch (error) {
    throw new Error(messageOf(error).replace('save with minUsers: 1', 'tick the box above'), {
      cause: error,
    });
  }
}

export function Downloads(trained: Result) {
  return (
    <Panel title="5. Take the model">
      <div class="row">
        <button onClick={() => void saving.run(() => save(trained, false))}>Download to publish</button>
        <button onClick={() => void saving.run(() => save(trained, true))}>Download with its users</button>
      </div>
      <p class="note">
        The first file is for a web page. It leaves out the users, and whatever rests on only a few of them.
        The second has every user’s history, so keep it private.
      </p>
      <Checkbox
        label="The data is made up or public, so nobody needs hiding"
        value={isPublic.value}
        onValue={(checked) => (isPublic.value = checked)}
      />
      <Problem message={saving.error.value} />
    </Panel>
  );
}
