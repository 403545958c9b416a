import type { Interactions } from '../data/interactions.js';
import { columnsOf, readData } from '../data/read.js';
import { checkScale, hasRatings } from '../data/select.js';
import type { Engine, RowsHandle, TrainerHandle } from '../engine/engine.js';
import type { Setting } from '../engine/shapes.js';
import { located } from '../errors.js';
import { IdTable } from '../data/ids.js';
import { Served } from '../model/served.js';
import type { Progress } from '../types.js';
import type { Work } from '../work.js';
import { copyColumns, copyRows } from './copy.js';
import { resolvedOptions, specOf, type Plan } from './options.js';
import { prepare } from './prepare.js';
import { EarlyStopping, holdOut, restore } from './validation.js';

export function* readTrainingData(data: unknown): Work<Interactions> {
  const table = yield* readData(data);
  if (table.length === 0)
    throw new RangeError(
      'The data has no rows. Training needs at least one, such as { user, item, rating }.',
    );
  return table;
}

function* readValidation(data: unknown): Work<Interactions> {
  try {
    return yield* readData(data);
  } catch (error) {
    throw located('validation', error);
  }
}

/** Hands the data to the engine, by way of `copy`. The other copies made on the way are garbage once this returns. */
function* start(engine: Engine, data: unknown, plan: Plan, copy: RowsHandle) {
  const { algorithm, validation } = plan;
  const columns = typeof validation === 'number' ? undefined : columnsOf(data);
  const copied = columns && (yield* copyColumns(engine, columns, copy));
  const table = copied ?? (yield* readTrainingData(data));
  const { users, items } = yield* prepare(table, plan);
  checkScale(table, plan.scale);
  let rows = table.rows;
  let held: Interactions | undefined;
  if (typeof validation === 'number')
    [rows, held] = yield* holdOut(rows, users, items, validation, plan.seed);
  else if (validation !== undefined) held = yield* readValidation(validation);
  if (specOf(algorithm).predicts === 'always' && !hasRatings({ rows })) {
    throw new TypeError(
      `The algorithm "${algorithm}" needs ratings, and no row to train on has one. For clicks, plays or purchases, use "auto".`,
    );
  }
  const stopping = held && new EarlyStopping(held);
  const names = {
    users: users.ids,
    items: items.ids,
    attributes: yield* IdTable.of('attribute', users.attributeNames),
  };
  const input = {
    algorithm,
    users: users.ids.ids.length,
    items: items.ids.ids.length,
    userNumbers: users.numbers,
    itemNumbers: items.numbers,
    userAttributes: users.attributes,
    itemAttributes: items.attributes,
  };
  if (!copied) yield* copyRows(engine, rows, copy);
  const trainer: TrainerHandle = engine.call((module) =>
    module.startTraining(copy, input, plan.settings, held !== undefined),
  );
  return { trainer, names, stopping };
}

/** The one training loop. It owns progress, early stopping and clean-up; whoever runs it owns yielding and abort. */
export function* training(engine: Engine, data: unknown, plan: Plan): Work<Served> {
  const copy = engine.call((module) => new module.Rows());
  let started;
  try {
    started = yield* start(engine, data, plan, copy);
  } finally {
    copy.delete();
  }
  const { trainer, names, stopping } = started;
  const serve = () =>
    engine.call(() => {
      const options = resolvedOptions(plan, trainer.settings() as Setting[]);
      return new Served(engine, trainer.model()!, { ...names, options, hasUsers: true });
    });
  try {
    for (let isDone = false; !isDone;) {
      yield* engine.advance(trainer);
      const { hasModel, ...progress } = trainer.progress() as Progress & { hasModel: boolean };
      if (stopping && hasModel) progress.validationLoss = yield* stopping.judge(serve(), progress.fraction);
      if (stopping?.stopsAt(progress.fraction)) progress.fraction = 1;
      isDone = progress.fraction === 1;
      plan.onProgress?.call(undefined, progress);
      yield;
    }
    if (!stopping) return serve();
    const model = stopping.best!;
    if (typeof plan.validation === 'number') yield* restore(model, stopping.held);
    stopping.best = undefined;
    return model;
  } finally {
    stopping?.best?.dispose();
    trainer.delete();
  }
}
