import { defaultModel, filmTrainer } from '../films/model.js';
import { takes } from '../training/algorithms.js';
import { TrainForm } from '../training/train-form.js';
import { Checkbox } from '../ui/fields.js';
import { Panel } from '../ui/panel.js';
import { revealCurves } from './curves.js';
import { draft, runDraft, training, usingGenres, validating } from './runs.js';

export function RunForm() {
  const algorithm = draft.algorithm.value;
  return (
    <Panel title="Choose a model">
      <TrainForm
        draft={draft}
        trainer={filmTrainer}
        task={training}
        ready={defaultModel.value !== undefined}
        onTrain={() => {
          revealCurves();
          void runDraft();
        }}
      >
        {takes(algorithm, 'factors') && (
          <Checkbox
            label="Validate on a tenth of the training data, and stop early"
            value={validating.value}
            onValue={(checked) => (validating.value = checked)}
          />
        )}
        {takes(algorithm, 'itemAttributes') && (
          <Checkbox
            label="Tell the model each film’s genres"
            value={usingGenres.value}
            onValue={(checked) => (usingGenres.value = checked)}
          />
        )}
      </TrainForm>
    </Panel>
  );
}
