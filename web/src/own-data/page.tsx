import { takes } from '../training/algorithms.js';
import { TrainForm } from '../training/train-form.js';
import { Checkbox } from '../ui/fields.js';
import { Intro, Panel } from '../ui/panel.js';
import { Downloads } from './downloads.js';
import { HowItWasRead } from './how-it-was-read.js';
import { items, ratings, reading, trainer } from './inputs.js';
import { draft, result, training, trainModel, usingCatalogue } from './model.js';
import { Source } from './source.js';
import { UserList } from './user-list.js';

export function OwnData() {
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
              ready={ratings.accepted.value !== undefined && !reading.busy.value}
              onTrain={trainModel}
            >
              {items.value && takes(draft.algorithm.value, 'itemAttributes') && (
                <Checkbox
                  label="Learn from the catalogue too"
                  value={usingCatalogue.value}
                  onValue={(checked) => (usingCatalogue.value = checked)}
                />
              )}
            </TrainForm>
          </Panel>
          <UserList />
          {result.value && <Downloads {...result.value} />}
        </div>
      </div>
    </>
  );
}
