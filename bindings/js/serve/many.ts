import { located } from '../errors.js';
import type { EngineModel } from '../model/engine-model.js';
import type { Id, Recommendation } from '../types.js';
import { ROWS_PER_PAUSE, type Work } from '../work.js';
import { listOf } from './lists.js';
import type { Recommending } from './options.js';
import { Queries } from './queries.js';

export function* recommendingMany<Item extends Id>(
  model: EngineModel,
  users: Iterable<unknown>,
  options: Recommending,
): Work<Recommendation<Item>[][]> {
  const queries = new Queries(model);
  let count = 0;
  for (const who of users) {
    try {
      queries.add(who);
    } catch (error) {
      throw located(`User ${count} (counting from 0)`, error);
    }
    if (++count % ROWS_PER_PAUSE === 0 || typeof who === 'object') yield;
  }
  const found = yield* model.run(
    (module, handle) => module.startRecommending(handle, queries.batch, options.time, options),
    (module, job) => module.takeLists(job),
  );
  const lists: Recommendation<Item>[][] = [];
  for (let at = 0, pausedAt = 0; lists.length < count;) {
    const list = listOf<Item>(found, model.labels.items.ids, at, (at += found.sizes[lists.length]));
    // An item may have been removed since the job started.
    lists.push(model.labels.items.gaps.length > 0 ? list.filter(({ item }) => item !== '') : list);
    if (at - pausedAt < ROWS_PER_PAUSE) continue;
    pausedAt = at;
    yield;
  }
  return lists;
}
