import type { ComponentChildren } from 'preact';
import { Form } from '../ui/fields.js';
import { Problem } from '../ui/panel.js';
import { AlgorithmChoice, OptionFields } from './algorithm-fields.js';
import type { Draft } from './draft.js';
import { JobProgress } from './progress.js';
import type { Task } from './task.js';
import type { Trainer } from './trainer.js';

interface TrainFormProps {
  draft: Draft;
  trainer: Trainer;
  task: Task;
  /** Whether there is data to train on. */
  ready: boolean;
  onTrain: () => unknown;
  children?: ComponentChildren;
}

/** The buttons use `aria-disabled` because `disabled` would drop the keyboard's focus when a run starts or ends. */
export function TrainForm({ draft, trainer, task, ready, onTrain, children }: TrainFormProps) {
  const busy = task.busy.value;
  return (
    <Form onSubmit={() => ready && !busy && onTrain()}>
      <AlgorithmChoice draft={draft} />
      <div class="stack train-actions">
        <div class="row">
          <button class="primary" aria-disabled={busy || !ready}>
            Train
          </button>
          <button type="button" aria-disabled={!busy} onClick={() => busy && trainer.cancel()}>
            Cancel
          </button>
        </div>
        <div class="progress-slot">
          <JobProgress job={trainer.training.value} />
        </div>
        <Problem message={task.error.value} />
      </div>
      <OptionFields draft={draft} />
      {children}
    </Form>
  );
}
