import type { Job } from './trainer.js';

/** Shows the job in progress, and nothing between jobs. */
export function JobProgress({ job }: { job?: Job }) {
  if (!job) return null;
  return (
    <label class="progress">
      <span>{job.label}</span>
      <progress value={job.fraction} />
      <span aria-hidden="true">{Math.floor(100 * job.fraction)}%</span>
    </label>
  );
}
