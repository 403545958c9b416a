import type { Progress } from 'latentrec';
import type { Curve } from './types.js';

const MOST_POINTS = 300;

/** One point per epoch, thinned evenly when a run is long. The latest epoch is always the last point. */
export class CurveRecorder implements Curve {
  points: Progress[] = [];
  best?: Progress;
  #stride = 1;

  add(progress: Progress): void {
    if (progress.epoch === 0) return;
    // As in training, a tie goes to the later epoch.
    if ((progress.validationLoss ?? NaN) <= (this.best?.validationLoss ?? Infinity)) this.best = progress;
    const last = this.points.at(-1);
    const repeated = last?.epoch === progress.epoch;
    if (last && (repeated || last.epoch % this.#stride !== 0)) this.points.pop();
    const validationLoss = progress.validationLoss ?? (repeated ? last.validationLoss : undefined);
    this.points.push({ ...progress, validationLoss });
    if (this.points.length > MOST_POINTS) {
      this.#stride *= 2;
      this.points = this.points.filter(({ epoch }) => epoch % this.#stride === 0 || epoch === progress.epoch);
    }
  }
}
