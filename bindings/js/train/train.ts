import type { Interactions } from '../data/interactions.js';
import { readData } from '../data/read.js';
import { checkScale, hasRatings } from '../data/select.js';
import type { Engine, TrainerHandle } from '../engine/engine.js';
import type { Setting } from '../engine/shapes.js';
import { located } from '../errors.js';
import { IdTable } from '../data/ids.js';
import { Served } from '../model/served.js';
import type { Progress } from '../types.js';
import type { Work } from '../work.js';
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

/** Hands the data to the engine. The copies made on the way are garbage once this returns. */
function* start(engine: Engine, data: unknown, plan: Plan) {
  const { algorithm, validation } = plan;
  const read = yield* readTrainingData(data);
  const { table, users, items } = yield* prepare(read, plan, read !== data);
  checkScale(table, plan.scale);
  let rows = table.rows;
  let held: Interactions | undefined;
  if (typeof validation === 'number') [rows, held] = yield* holdOut(table, validation, plan.seed);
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
    rows,
    users: table.userIds.length,
    items: table.itemIds.length,
    userAttributes: users.attributes,
    itemAttributes: items.attributes,
  };
  const trainer: TrainerHandle = engine.call((module) =>
    module.startTraining(input, plan.settings, held !== undefined),
  );
  return { trainer, names, stopping };
}

/** The one training loop. It owns progress, early stopping and clean-up; whoever runs it owns yielding and abort. */
export function* training(engine: Engine, data: unknown, plan: Plan): Work<Served> {
  const { trainer, names, stopping } = yield* start(engine, data, plan);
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
