import { expose } from 'comlink';
import { evaluate, split, train, type Progress, type Row, type TrainOptions } from 'latentrec';
import { FileError, readItems, readRatings, type Items, type Ratings } from 'latentrec/csv';
import { layOutItems } from '../inside/layout.js';
import { takes } from './algorithms.js';
import { CurveRecorder } from './curve.js';
import { doubtAbout, type Outcome, type ReadOptions } from './refusal.js';
import { summarize, type Summary } from './summary.js';
import type { Report, Request, Trained } from './types.js';

const REPORT_MILLISECONDS = 80;

type OnReport = (report: Report) => void;

/** It stays here, since a large table is slow to post. */
let data: Ratings | Row[] = [];
let controller = new AbortController();

/** Runs `work` with progress that is spaced out for the page. Resolves to nothing if it is cancelled. */
async function job<Result>(
  onReport: OnReport,
  work: (watch: { onProgress: OnReport; signal: AbortSignal }) => Promise<Result>,
): Promise<Result | undefined> {
  const { signal } = controller;
  let reported = 0;
  const onProgress = (report: Report) => {
    if (report.fraction < 1 && performance.now() - reported < REPORT_MILLISECONDS) return;
    reported = performance.now();
    onReport(report);
  };
  try {
    return await work({ onProgress, signal });
  } catch (error) {
    if (!signal.aborted) throw error;
  }
}

function refused(error: unknown): Outcome<never> {
  if (!(error instanceof FileError)) throw error;
  const { problem, suggestions, option, columns } = error;
  return { refusal: { problem, suggestions, option, columns } };
}

const api = {
  layOutItems,

  /** A refused file leaves the last one in place. A doubtful one is refused until it comes with `options`. */
  readRatings: (file: Blob, options: ReadOptions | undefined, onReport: OnReport) =>
    job(onReport, (watch) =>
      readRatings(file, { ...options, ...watch }).then((ratings): Outcome<Summary> => {
        const contents = summarize(ratings);
        const refusal = !options && doubtAbout(contents);
        if (refusal) return { refusal };
        data = ratings;
        return { contents };
      }, refused),
    ),

  readItems: (file: Blob, options: ReadOptions | undefined, onReport: OnReport) =>
    job(onReport, (watch) =>
      readItems(file, { ...options, ...watch }).then((contents): Outcome<Items> => ({ contents }), refused),
    ),

  useRows(rows: Row[]): void {
    data = rows;
  },

  train: ({ settings, descriptions = {}, measure, users = false }: Request, onReport: OnReport) =>
    job(onReport, async ({ onProgress: report, signal }): Promise<Trained> => {
      const { training, testing } = measure ? split(data) : { training: data, testing: undefined };
      const usable = Object.entries(descriptions).filter(([name]) => takes(settings.algorithm, name));
      const options = { ...settings, ...Object.fromEntries(usable) } as TrainOptions;
      const curve = new CurveRecorder();
      const onProgress = (progress: Progress) => {
        curve.add(progress);
        report({ fraction: progress.fraction, curve });
      };

      const start = performance.now();
      const model = await train(training, { ...options, onProgress, signal });
      const milliseconds = performance.now() - start;
      try {
        const metrics = testing && (await evaluate(model, testing));
        signal.throwIfAborted();
        // Only the public films are saved without their users.
        const file = new Blob([model.save({ users, minUsers: 1 })]);
        return { file, options: model.options, milliseconds, curve, metrics };
      } finally {
        model.dispose();
      }
    }),

  /** Stops every job that has started. */
  cancel(): void {
    controller.abort();
    controller = new AbortController();
  },
};

export type WorkerApi = typeof api;

expose(api);
