import { IdTable } from '../data/ids.js';
import type { Engine } from '../engine/engine.js';

import {
  integerIn,
  invalid,
  isIterable,
  isRecord,
  knownOptions,
  located,
  numberIn,
  oneOf,
  show,
} from '../errors.js';
import { limits } from '../limits.js';
import { EngineModel } from '../model/engine-model.js';
import type { AlgorithmOptions } from './option-types.js';
import { numeric, readPlan, resolvedOptions, specOf, type Plan } from './options.js';
import type { FactorRow, Id } from '../types.js';
import type { Work } from '../work.js';

const OBJECTIVES = ['mf', 'biased-mf', 'implicit-als'] as const;
const ROWS_PER_PAUSE = 256;

/** Factors that another library trained. */
export interface Factors<User extends Id = Id, Item extends Id = Id> {
  items: Iterable<FactorRow<Item>>;
  users?: Iterable<FactorRow<User>>;
  /** Added to every prediction; 0 by default. */
  mean?: number;
  /** `[min, max]`. Without it, predictions are not clipped. */
  scale?: readonly [min: number, max: number];
  /** What they were trained to minimize, as the options that `train` would take. Visitors are folded in by it. */
  objective: AlgorithmOptions<(typeof OBJECTIVES)[number]> & { regularization: unknown };
}

const readValue = (name: string, value: unknown) =>
  numberIn(name, value, -limits.magnitude, limits.magnitude);

/** `width` is 0 until the first row sets it. */
function* readSide(field: 'user' | 'item', given: unknown, width: number, isBiased: boolean) {
  if (!isIterable(given)) throw invalid(`${field}s`, given, 'a list such as [{ id, factors }]');
  const rows = Array.isArray(given) ? (given as unknown[]) : [...given];
  const ids = new IdTable(field, rows.length);
  const biases = new Float32Array(rows.length);
  let values = new Float32Array(0);
  for (let index = 0; index < biases.length; index++) {
    try {
      const row = rows[index];
      if (!isRecord(row)) throw invalid('the row', row, 'an object such as { id, factors }');
      if (ids.add(row.id) !== index) throw new TypeError(`the id ${show(row.id)} is listed twice.`);
      if (!isIterable(row.factors) || !('length' in row.factors))
        throw invalid('factors', row.factors, 'an array of numbers');
      const factors = row.factors as unknown as ArrayLike<unknown>;
      width ||= integerIn('the number of factors', factors.length, 1, limits.factors);
      if (factors.length !== width)
        throw new RangeError(`factors has ${factors.length} values, but the first item's has ${width}.`);
      if (index === 0) values = new Float32Array(biases.length * width);
      for (let factor = 0; factor < width; factor++)
        values[index * width + factor] = readValue('a factor', factors[factor]);
      biases[index] = readValue('bias', row.bias ?? 0);
      if (biases[index] !== 0 && !isBiased)
        throw new TypeError('it has a bias, so objective.algorithm must be "biased-mf".');
    } catch (error) {
      throw located(`${field}s[${index}]`, error);
    }
    if (index % ROWS_PER_PAUSE === 0) yield;
  }
  return { ids, values, biases, width };
}

function readObjective(objective: unknown, scale: unknown): Plan {
  if (!isRecord(objective))
    throw invalid(
      'objective',
      objective,
      "what the factors were trained to minimize, such as { algorithm: 'mf', regularization: 0.1 }",
    );
  oneOf('objective.algorithm', objective.algorithm, OBJECTIVES);
  const plan = readPlan({ ...objective, scale: scale ?? objective.scale });
  // Their defaults come from the training data, which is not here.
  const spec = specOf(plan.algorithm).options.regularization;
  const needed = 'parts' in spec ? spec.parts.map((part) => `regularization.${part}`) : [];
  if (objective.loss === 'huber') needed.push('huberThreshold');
  const missing = needed.find((name) => !plan.options.some((option) => option.name === name));
  if (!missing) return plan;
  throw invalid(
    `objective.${objective.regularization === undefined ? 'regularization' : missing}`,
    undefined,
    'the value that the factors were trained with',
  );
}

/** @internal */
export function* importing(engine: Engine, given: unknown): Work<EngineModel> {
  const source = knownOptions('fromFactors', given, ['items', 'users', 'mean', 'scale', 'objective']);
  const plan = readObjective(source.objective, source.scale);
  const { algorithm, options } = plan;
  const stated = options.find(({ name }) => name === 'factors')?.number;
  const items = yield* readSide('item', source.items, 0, algorithm === 'biased-mf');
  if (items.width === 0) throw new RangeError('items is empty, but must have at least one { id, factors }.');
  if (stated === undefined) options.push(numeric('factors', items.width));
  else oneOf('objective.factors', stated, [items.width]);
  const users = yield* readSide('user', source.users ?? [], items.width, algorithm === 'biased-mf');
  if (source.mean !== undefined) options.push(numeric('mean', readValue('mean', source.mean)));

  const job = engine.call((module) => module.startImporting({ algorithm, users, items }, options));
  try {
    yield* engine.advance(job);

    const labels = {
      users: users.ids,
      items: items.ids,
      attributes: new IdTable('attribute'),
      options: resolvedOptions(
        plan,
        engine.call((module) => module.importedOptions(job)),
      ),
      hasUsers: source.users !== undefined,
    };
    return new EngineModel(engine, (module) => module.modelOf(job), labels);
  } finally {
    job.delete();
  }
}
