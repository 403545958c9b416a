import { TrainForm } from '../training/train-form.js';
import { Intro, Panel } from '../ui/panel.js';
import { HowItWasRead } from './how-it-was-read.js';
import { Source } from './source.js';
import { dataset, draft, reading, trainer, training, trainOnDataset } from './state.js';
import { UserList } from './user-list.js';

export function OwnData() {
  const source = dataset.value?.name;
  return (
    <>
      <Intro title="Your own data">
        Ratings, clicks or plays. The file is read on this device and is never uploaded.
      </Intro>
      <div class="columns even">
        <div class="stack">
          <Source />
          <HowItWasRead />
        </div>
        <div class="stack">
          <Panel title="3. Train">
            <TrainForm
              draft={draft}
              trainer={trainer}
              task={training}
              ready={source !== undefined && !reading.busy.value}
              onTrain={() => source && trainOnDataset(source)}
            />
          </Panel>
          <UserList />
        </div>
      </div>
    </>
  );
}
