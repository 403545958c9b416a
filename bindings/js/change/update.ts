import type { Interactions } from '../data/interactions.js';
import { checkScale, checkThumbs } from '../data/select.js';
import { checkLimit } from '../limits.js';
import type { EngineModel } from '../model/engine-model.js';
import { numberUnknown, translate } from '../model/translate.js';
import { finish } from '../work.js';

export function update(model: EngineModel, table: Interactions): void {
  const { users, items, options } = model.labels;
  checkScale(table, options.scale);
  if (model.hasOnlyThumbs) checkThumbs(table);
  const { batch, newItems, items: itemCount } = finish(translate(model, table, (id) => users.find(id)));
  const newUsers = numberUnknown(batch.users, table.userIds, users.ids.length);
  const userCount = users.ids.length + newUsers.length;
  checkLimit('users', userCount, 'distinct users');
  checkLimit('items', itemCount, 'distinct items');
  model.change((module, handle) => module.update(handle, batch, userCount, itemCount));
  for (const id of newUsers) users.add(id);
  for (const id of newItems) items.add(id);
}

export function forget(model: EngineModel, user: unknown): boolean {
  const index = model.labels.users.find(user);
  if (index < 0) return false;
  model.change((module, handle) => module.forget(handle, index));
  model.labels.users.remove(index);
  return true;
}
