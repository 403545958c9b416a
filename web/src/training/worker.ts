import { expose } from 'comlink';
import { evaluate, split, train, type Progress, type Row, type TrainOptions } from 'latentrec';
import { readRatings, type Ratings, type ReadOptions } from 'latentrec/csv';
import { layOutItems } from '../inside/layout.js';
import { readTitles } from '../own-data/titles.js';
import { CurveRecorder } from './curve.js';
import type { Report, Request, Summary, Trained } from './types.js';

const REPORT_MILLISECONDS = 80;
const PREVIEW_ROWS = 4;

let data: Ratings | Row[] = [];
let controller = new AbortController();

function summarize(ratings: Ratings): Summary {
  const users = new Set<string>();
  const items = new Map<string, number>();
  const firstRows: Summary['firstRows'] = [];
  for (const row of ratings) {
    users.add(row.user);
    items.set(row.item, (items.get(row.item) ?? 0) + 1);
    if (firstRows.length < PREVIEW_ROWS) firstRows.push(row);
  }
  return { layout: ratings.layout, rows: ratings.length, users: users.size, items, firstRows };
}

const api = {
  layOutItems,
  readTitles,

  /** The data stays here, since a large table is slow to post. A refused file leaves the last one in place. */
  async read(file: Blob, options?: ReadOptions): Promise<Summary> {
    const ratings = await readRatings(file, options);
    data = ratings;
    return summarize(ratings);
  },

  useRows(rows: Row[]): void {
    data = rows;
  },

  async train({ settings, measure, users = false }: Request, report: (report: Report) => void) {
    const { signal } = (controller = new AbortController());
    const { training, testing } = measure ? split(data) : { training: data, testing: undefined };
    const curve = new CurveRecorder();
    let reported = 0;
    const onProgress = (progress: Progress) => {
      curve.add(progress);
      if (performance.now() - reported < REPORT_MILLISECONDS) return;
      reported = performance.now();
      report({ fraction: progress.fraction, curve });
    };

    const start = performance.now();
    const model = await train(training, { ...(settings as TrainOptions), onProgress, signal });
    const milliseconds = performance.now() - start;
    try {
      report({ fraction: 1, curve });
      const metrics = testing && (await evaluate(model, testing));
      return {
        file: new Blob([model.save({ users })]),
        options: model.options,
        milliseconds,
        curve,
        metrics,
      } satisfies Trained;
    } finally {
      model.dispose();
    }
  },

  cancel(): void {
    controller.abort();
  },
};

export type WorkerApi = typeof api;

expose(api);
