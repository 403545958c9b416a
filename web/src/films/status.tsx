import { JobProgress } from '../training/progress.js';
import { Problem } from '../ui/panel.js';
import { active, filmTrainer, startup, trainDefaultModel } from './model.js';

export function StartupProblem() {
  return (
    <Problem message={startup.error.value}>
      <button onClick={() => void trainDefaultModel()}>Try again</button>
    </Problem>
  );
}

/** Which model is in use, or how far the first one has got. */
export function ModelStatus() {
  if (startup.error.value) return <StartupProblem />;
  if (active.value && !startup.busy.value) {
    return (
      <p class="model-status ready">
        <span>
          <code>{active.value.model.algorithm}</code>, {active.value.origin}
        </span>
      </p>
    );
  }
  return (
    <div class="model-status">
      {filmTrainer.training.value ? <JobProgress job={filmTrainer.training.value} /> : 'Loading…'}
    </div>
  );
}
