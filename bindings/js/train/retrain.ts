import { descriptionOptions } from '../change/update.js';
import { fieldOf, HeldDescriptions, type DescriptionOption } from '../data/descriptions.js';
import { Interactions, type IndexedRows } from '../data/interactions.js';
import { positionsWhere, subset } from '../data/select.js';
import { knownOptions } from '../errors.js';
import type { EngineModel } from '../model/engine-model.js';
import type { Work } from '../work.js';
import { readPlan } from './options.js';
import { training } from './train.js';

/** Everything is read in one step, so that it is of the model as it was when `retrain` was called. */
function heldRows(model: EngineModel): Interactions {
  const { user, item, ...values } = model.call((module, handle) => module.rowsOf(handle));
  const given = Object.entries(values).filter(([, column]) => column.length > 0);
  const rows: IndexedRows = { user, item, ...Object.fromEntries(given) };
  return new Interactions(model.labels.users.ids.slice(), model.labels.items.ids.slice(), rows);
}

function heldDescriptions(model: EngineModel): [DescriptionOption, HeldDescriptions][] {
  const { labels } = model;
  const all = model.call((module, handle) => module.descriptionsOf(handle));
  return descriptionOptions(model).map((name) => {
    const { owners, sizes, values } = all[name];
    const { ids } = labels[`${fieldOf(name)}s`];
    const held = new HeldDescriptions();
    let end = 0;
    for (const [at, owner] of owners.entries()) {
      const list = [...values.subarray(end, (end += sizes[at]))];
      if (ids[owner] !== '')
        held.set(
          ids[owner],
          name === 'userAttributes' ? list.map((index) => labels.attributes.ids[index]) : list,
        );
    }
    return [name, held];
  });
}

export function* retraining(model: EngineModel, given: unknown): Work<EngineModel> {
  const { onProgress } = knownOptions('retrain', given, ['onProgress', 'signal']);
  const { hasUsers, options, givenOptions = options } = model.labels;
  if (model.call((module, handle) => module.hasImportedFactors(handle)))
    throw new TypeError(
      'This model came from fromFactors, so it does not hold the rows that it was trained on. Use train.',
    );
  if (!hasUsers)
    throw new TypeError(
      'This model was saved without its users, so it has no rows to retrain on. Load one that was saved with users: true.',
    );
  const plan = readPlan({ ...givenOptions, ...Object.fromEntries(heldDescriptions(model)), onProgress });
  const table = heldRows(model);
  // This drops the ids that have no rows left.
  const rows = yield* subset(table, yield* positionsWhere(table.length, () => true));
  return yield* training(model.engine, rows, plan);
}
