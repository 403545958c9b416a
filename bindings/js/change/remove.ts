import type { Interactions } from '../data/interactions.js';
import type { EngineModel } from '../model/engine-model.js';
import { translate } from '../model/translate.js';
import { finish } from '../work.js';
import { closeGaps } from './copies.js';

function dropItems(model: EngineModel, indices: Iterable<number>): void {
  const { items } = model.labels;
  for (const index of new Set(indices)) if (items.size > 1 && items.ids[index] !== '') items.remove(index);
  closeGaps(model);
}

/** Pairs that the model does not hold are skipped. */
export function remove(model: EngineModel, table: Interactions): void {
  const { users, rows } = finish(translate(model, table, (id) => model.labels.users.find(id))).batch;
  const known = [...rows.user.keys()].filter((row) => users[rows.user[row]] >= 0);
  const pairs = { user: known.map((row) => users[rows.user[row]]), item: known.map((row) => rows.item[row]) };
  dropItems(
    model,
    model.change((module, handle) => module.removePairs(handle, pairs)),
  );
}

export function forget(model: EngineModel, user: unknown): boolean {
  const index = model.labels.users.find(user);
  if (index < 0) return false;
  const orphans = model.change((module, handle) => module.forget(handle, index));
  model.labels.users.remove(index);
  dropItems(model, orphans);
  return true;
}

export function removeItem(model: EngineModel, item: unknown): boolean {
  const index = model.labels.items.find(item);
  if (index < 0) return false;
  if (model.labels.items.size === 1) throw new RangeError('The last item of a model cannot be removed.');
  model.change((module, handle) => module.removeItem(handle, index));
  dropItems(model, [index]);
  return true;
}
