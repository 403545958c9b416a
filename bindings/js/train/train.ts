import type { IndexedRows, Interactions } from '../data/interactions.js';
import { readData } from '../data/read.js';
import { checkScale, hasRatings } from '../data/select.js';
import type { Engine } from '../engine/engine.js';
import type { RowBuffer, Trainer } from '../engine/types.js';
import { EngineModel } from '../model/engine-model.js';
import type { Progress } from '../types.js';
import type { Work } from '../work.js';
import { optionsToRetrain, resolvedOptions, specOf, type Plan } from './options.js';
import { prepare } from './prepare.js';
import { EarlyStopping, withValidation } from './validation.js';

const ROWS_PER_COPY = 1 << 16;

export function* readTrainingData(data: unknown, mayBorrow = false): Work<Interactions> {
  const table = yield* readData(data, mayBorrow);
  if (table.length > 0) return table;
  throw new RangeError('The data has no rows. Training needs at least one, such as { user, item, rating }.');
}

/** The rows go to the engine in pieces, because writing to fresh memory can hold up a page. */
function* copyRows(engine: Engine, rows: IndexedRows, buffer: RowBuffer): Work<void> {
  const { length } = rows.user;
  const columns = Object.entries(rows) as [string, IndexedRows[keyof IndexedRows]][];
  for (let start = 0; start < length; start += ROWS_PER_COPY) {
    const piece = columns.map(
      ([name, column]) => [name, column?.subarray(start, start + ROWS_PER_COPY)] as const,
    );
    engine.call((module) => module.appendRows(buffer, Object.fromEntries(piece), length));
    yield;
  }
}

/** Hands the data to the engine, and adds to `trainers`. The copies made on the way are garbage once this returns. */
function* start(engine: Engine, given: unknown, plan: Plan, trainers: Trainer[]) {
  const table = yield* readTrainingData(given, true);
  checkScale(table, plan.scale);
  const { rows, held } = yield* withValidation(table, plan);
  if (specOf(plan.algorithm).predicts === 'always' && !hasRatings({ rows })) {
    throw new TypeError(
      `The algorithm "${plan.algorithm}" needs ratings, and no row to train on has one. For clicks, plays or purchases, use "auto".`,
    );
  }
  const stopping = held && new EarlyStopping(held);
  // Rows that were held out of the data only choose the epoch. A second trainer then runs that far on all of it.
  const inputs = typeof plan.validation === 'number' ? [rows, table.rows] : [rows];
  const buffers: RowBuffer[] = [];
  try {
    for (const input of inputs) {
      buffers.push(engine.call((module) => new module.RowBuffer()));
      yield* copyRows(engine, input, buffers.at(-1)!);
    }
    const { data, ids } = yield* prepare(table, plan);
    for (const buffer of buffers)
      trainers.push(
        engine.call((module) => module.startTraining(buffer, data, plan.options, held !== undefined)),
      );
    return { ids, stopping };
  } finally {
    for (const buffer of buffers) buffer.delete();
  }
}

function* nextReport(engine: Engine, trainer: Trainer) {
  yield;
  yield* engine.advance(trainer);
  return engine.call((module) => module.progressOf(trainer));
}

/** The one training loop. It owns progress, early stopping and clean-up; whoever runs it owns yielding and abort. */
export function* training(engine: Engine, data: unknown, plan: Plan): Work<EngineModel> {
  const trainers: Trainer[] = [];
  let stopping: EarlyStopping | undefined;
  try {
    const started = yield* start(engine, data, plan, trainers);
    stopping = started.stopping;
    const [first, second] = [trainers[0], trainers.at(1)];
    const takeModel = (trainer: Trainer) => {
      const options = resolvedOptions(
        plan,
        engine.call((module) => module.trainedOptions(trainer)),
      );
      return new EngineModel(engine, (module) => module.takeModel(trainer), {
        ...started.ids,
        options,
        givenOptions: optionsToRetrain(
          plan,
          options,
          engine.call((module) => module.usedOnlyDefaults(trainer)),
        ),
        hasUsers: true,
      });
    };
    const report = (progress: Progress, fraction: number) =>
      plan.onProgress?.call(undefined, { ...progress, fraction });

    let progress: Progress;
    do {
      const { hasModel, ...reported } = yield* nextReport(engine, first);
      progress = reported;
      if (stopping && hasModel)
        progress.validationLoss = yield* stopping.judge(takeModel(first), progress.fraction);
      if (stopping?.stopsAt(progress.fraction)) progress.fraction = 1;
      report(progress, progress.fraction / trainers.length);
    } while (progress.fraction < 1);

    for (let isDone = !second; !isDone;) {
      const { hasModel, fraction } = yield* nextReport(engine, second!);
      isDone = hasModel && fraction >= stopping!.bestFraction;
      report(progress, isDone ? 1 : (1 + Math.min(fraction / stopping!.bestFraction, 0.99)) / 2);
    }
    yield;
    return stopping && !second ? stopping.takeBest() : takeModel(second ?? first);
  } finally {
    stopping?.best?.dispose();
    for (const trainer of trainers) trainer.delete();
  }
}
