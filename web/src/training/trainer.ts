import { signal, type Signal } from '@preact/signals';
import { proxy, wrap, type Remote } from 'comlink';
import type { ReadOptions } from './refusal.js';
import type { Report, Request, Settings } from './types.js';
import type { WorkerApi } from './worker.js';

export interface Job extends Report {
  /** Such as "Reading orders.csv". */
  label: string;
}

function startWorker(onFailure: () => void) {
  const worker = new Worker('worker.js', { type: 'module' });
  const failure = new Promise<never>((_, reject) => {
    worker.onerror = () => {
      worker.terminate();
      onFailure();
      reject(new Error('The script that trains could not be run. Check your connection.'));
    };
  });
  return { api: wrap<WorkerApi>(worker), failure };
}

/**
 * A Worker that holds one table of ratings and trains on it. It starts on first use.
 * Reading and training resolve to nothing if they are cancelled.
 */
export class Trainer {
  readonly reading = signal<Job>();
  readonly training = signal<Job & { settings: Settings }>();
  #worker?: ReturnType<typeof startWorker>;

  /** Runs `action` on the Worker. Rejects, instead of waiting for ever, if it fails; the next call starts another. */
  call<Result>(action: (api: Remote<WorkerApi>) => Promise<Result>): Promise<Result> {
    const { api, failure } = (this.#worker ??= startWorker(() => (this.#worker = undefined)));
    return Promise.race([action(api), failure]);
  }

  /** Like `call`, and keeps `job` up to date in `shown` for as long as it runs. */
  async #watch<Shown extends Job, Result>(
    shown: Signal<Shown | undefined>,
    job: Shown,
    action: (api: Remote<WorkerApi>, onReport: (report: Report) => void) => Promise<Result>,
  ): Promise<Result> {
    let running = true;
    // Reports travel on their own channel, so one can arrive after the result.
    const onReport = (report: Report) => {
      if (running) shown.value = { ...job, ...report };
    };
    shown.value = job;
    try {
      return await this.call((api) => action(api, proxy(onReport)));
    } finally {
      running = false;
      shown.value = undefined;
    }
  }

  readRatings(file: File, options?: ReadOptions) {
    const job = { label: `Reading ${file.name}`, fraction: 0 };
    return this.#watch(this.reading, job, async (api, onReport) => api.readRatings(file, options, onReport));
  }

  readItems(file: File, options?: ReadOptions) {
    const job = { label: `Reading ${file.name}`, fraction: 0 };
    return this.#watch(this.reading, job, async (api, onReport) => api.readItems(file, options, onReport));
  }

  train(request: Request) {
    const { settings } = request;
    const job = { label: `Training ${settings.algorithm}`, fraction: 0, curve: { points: [] }, settings };
    return this.#watch(this.training, job, async (api, onReport) => api.train(request, onReport));
  }

  cancel(): void {
    void this.call((api) => api.cancel());
  }
}
