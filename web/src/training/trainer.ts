import { signal } from '@preact/signals';
import { proxy, wrap, type Remote } from 'comlink';
import type { Report, Request, Settings, Trained } from './types.js';
import type { WorkerApi } from './worker.js';

export interface Job extends Report {
  settings: Settings;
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

/** A Worker that holds one table of ratings and trains one model at a time. It starts on first use. */
export class Trainer {
  /** The training in progress, if any. */
  readonly job = signal<Job>();
  #worker?: ReturnType<typeof startWorker>;
  #cancelled = false;

  /** Runs `action` on the Worker. Rejects, instead of waiting for ever, if it fails; the next call starts another. */
  call<Result>(action: (api: Remote<WorkerApi>) => Promise<Result>): Promise<Result> {
    const { api, failure } = (this.#worker ??= startWorker(() => (this.#worker = undefined)));
    return Promise.race([action(api), failure]);
  }

  /** Resolves to nothing if the run is cancelled. */
  async train(request: Request): Promise<Trained | undefined> {
    const { settings } = request;
    let running = true;
    // Reports travel on their own channel, so one can arrive after the result.
    const show = (report: Report) => {
      if (running) this.job.value = { settings, ...report };
    };
    this.#cancelled = false;
    show({ fraction: 0, curve: { points: [] } });
    try {
      const trained = await this.call((api) => api.train(request, proxy(show)));
      return this.#cancelled ? undefined : trained;
    } catch (error) {
      if (!this.#cancelled) throw error;
    } finally {
      running = false;
      this.job.value = undefined;
    }
  }

  cancel(): void {
    this.#cancelled = true;
    void this.call((api) => api.cancel());
  }
}
