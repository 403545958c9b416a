import type { Trainer } from './trainer.js';

/** Shows the run in progress, and nothing between runs. */
export function TrainingProgress({ trainer }: { trainer: Trainer }) {
  const job = trainer.job.value;
  if (!job) return null;
  return (
    <label class="progress">
      <span>Training {job.settings.algorithm}</span>
      <progress value={job.fraction} />
      <span aria-hidden="true">{Math.floor(100 * job.fraction)}%</span>
    </label>
  );
}
