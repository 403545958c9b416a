import type { IndexedRows, Interactions } from '../data/interactions.js';
import { readData } from '../data/read.js';
import { checkScale, hasRatings } from '../data/select.js';
import type { Engine } from '../engine/engine.js';
import type { RowBuffer } from '../engine/types.js';
import { EngineModel } from '../model/engine-model.js';
import type { Progress } from '../types.js';
import type { Work } from '../work.js';
import { resolvedOptions, specOf, type Plan } from './options.js';
import { prepare } from './prepare.js';
import { EarlyStopping, restore, withValidation } from './validation.js';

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

/** Hands the data to the engine. The copies made on the way are garbage once this returns. */
function* start(engine: Engine, given: unknown, plan: Plan) {
  const table = yield* readTrainingData(given, true);
  checkScale(table, plan.scale);
  const { rows, held } = yield* withValidation(table, plan);
  if (specOf(plan.algorithm).predicts === 'always' && !hasRatings({ rows })) {
    throw new TypeError(
      `The algorithm "${plan.algorithm}" needs ratings, and no row to train on has one. For clicks, plays or purchases, use "auto".`,
    );
  }
  const stopping = held && new EarlyStopping(held);
  const buffer = engine.call((module) => new module.RowBuffer());
  try {
    yield* copyRows(engine, rows, buffer);
    const { data, ids } = yield* prepare(table, plan);
    const trainer = engine.call((module) =>
      module.startTraining(buffer, data, plan.options, held !== undefined),
    );
    return { trainer, ids, stopping };
  } finally {
    buffer.delete();
  }
}

/** The one training loop. It owns progress, early stopping and clean-up; whoever runs it owns yielding and abort. */
export function* training(engine: Engine, data: unknown, plan: Plan): Work<EngineModel> {
  const { trainer, ids, stopping } = yield* start(engine, data, plan);
  const takeModel = () => {
    const options = resolvedOptions(
      plan,
      engine.call((module) => module.trainedOptions(trainer)),
    );
    return new EngineModel(engine, (module) => module.takeModel(trainer), {
      ...ids,
      options,
      hasUsers: true,
    });
  };
  try {
    for (let isDone = false; !isDone;) {
      yield* engine.advance(trainer);
      const { hasModel, ...reported } = engine.call((module) => module.progressOf(trainer));
      const progress: Progress = reported;
      if (stopping && hasModel)
        progress.validationLoss = yield* stopping.judge(takeModel(), progress.fraction);
      if (stopping?.stopsAt(progress.fraction)) progress.fraction = 1;
      isDone = progress.fraction === 1;
      plan.onProgress?.call(undefined, progress);
      yield;
    }
    if (!stopping) return takeModel();
    const model = stopping.best!;
    if (typeof plan.validation === 'number') yield* restore(model, stopping.held);
    stopping.best = undefined;
    return model;
  } finally {
    stopping?.best?.dispose();
    trainer.delete();
  }
}
