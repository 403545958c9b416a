// Turns the options of a list into what the engine takes. The user's iterables and callbacks all run here, before
// any call into the engine.

import { readTime } from '../data/fields.js';
import type { IdTable } from '../data/ids.js';
import type { Arrangement, ListOptions, Selection } from '../engine/types.js';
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
import type { ServedModel } from '../model/engine-model.js';
import type { Id } from '../types.js';

type Options = Record<string, unknown>;
export type Recommending = ListOptions & { time: number };

export const FILTERS = ['count', 'exclude', 'only', 'filter'];
export const ARRANGING = [...FILTERS, 'boost', 'perGroup'];
export const SCORING = ['novelty', 'time'];
export const RECOMMENDING = [...ARRANGING, ...SCORING, 'includeSeen', 'onlySeen', 'diversity', 'explore'];

export function knownIndices(name: string, ids: unknown, table: IdTable): number[] {
  if (!isIterable(ids)) throw invalid(name, ids, `a list of ${table.field} ids`);
  const indices: number[] = [];
  for (const id of ids) {
    try {
      const index = table.find(id);
      if (index >= 0) indices.push(index);
    } catch (error) {
      throw located(name, error);
    }
  }
  return indices;
}

/** Calls the user's function with each id that may be listed, and `visit` with its index and the answer. */
function askOfEach(
  name: string,
  ask: unknown,
  { ids }: IdTable,
  { only }: Selection,
  visit: (index: number, answer: unknown) => void,
): void {
  if (typeof ask !== 'function') throw invalid(name, ask, 'a function of an id');
  for (let at = 0, end = (only ?? ids).length; at < end; at++) {
    const index = only ? only[at] : at;
    if (ids[index] === '') continue;
    const answer = (ask as (id: Id) => unknown)(ids[index]);
    if (answer instanceof Promise) throw new TypeError(`${name} returned a Promise, but it cannot be async.`);
    visit(index, answer);
  }
}

export function readSelection({ count = 10, exclude, only, filter }: Options, table: IdTable): Selection {
  const { gaps } = table;
  const selection = {
    count: Math.min(integerIn('count', count, 0), table.ids.length),
    exclude:
      exclude === undefined && gaps.length === 0
        ? undefined
        : knownIndices('exclude', exclude ?? [], table).concat(gaps),
    only: only === undefined ? undefined : knownIndices('only', only, table),
  };
  if (filter === undefined) return selection;
  const passed: number[] = [];
  askOfEach('filter', filter, table, selection, (index, verdict) => verdict && passed.push(index));
  return { ...selection, only: passed };
}

function readBoosts(boost: unknown, items: IdTable, selection: Selection): Float32Array {
  const boosts = new Float32Array(items.ids.length).fill(1);
  const set = (index: number, factor: unknown, id: unknown = items.ids[index]) => {
    if (factor === undefined || factor === null) return;
    if (typeof factor !== 'number' || !(factor >= 1 / limits.magnitude && factor <= limits.magnitude))
      throw invalid(
        `The boost of ${show(id)}`,
        factor,
        'a positive number. To leave an item out, use exclude',
      );
    if (index >= 0) boosts[index] = factor;
  };
  if (typeof boost === 'function') askOfEach('boost', boost, items, selection, set);
  else if (boost instanceof Map || isRecord(boost))
    for (const [id, factor] of boost instanceof Map ? boost : Object.entries(boost))
      set(items.find(id), factor, id);
  else throw invalid('boost', boost, 'an object, a Map or a function, from an id to a positive number');
  return boosts;
}

function readGroups(perGroup: unknown, items: IdTable, selection: Selection) {
  const { by, most } = knownOptions('perGroup', perGroup, ['by', 'most']);
  const mostPerGroup = Math.min(integerIn('perGroup.most', most, 1), items.ids.length);
  const groups = new Int32Array(items.ids.length).fill(-1);
  const numbers = new Map<unknown, number>();
  askOfEach('perGroup.by', by, items, selection, (index, group) => {
    if (group === undefined || group === null) return;
    let number = numbers.get(group);
    if (number === undefined) numbers.set(group, (number = index));
    groups[index] = number;
  });
  return { groups, mostPerGroup };
}

export function readArrangement(options: Options, items: IdTable): Arrangement {
  const { boost, perGroup } = options;
  const selection = readSelection(options, items);
  const { count, exclude, only } = selection;
  const boosts = boost === undefined ? undefined : readBoosts(boost, items, selection);
  const { groups, mostPerGroup = 0 } = perGroup === undefined ? {} : readGroups(perGroup, items, selection);
  return { count, exclude, only, boosts, groups, mostPerGroup };
}

export function readScoring({ novelty = 0, time }: Options): { novelty: number; time: number } {
  return { novelty: numberIn('novelty', novelty, 0, 1), time: readTime(time) };
}

/** Whether a list may offer the items of the history, and only those. */
export function readSeen(options: Options): [includeSeen: boolean, onlySeen: boolean] {
  const onlySeen = oneOf('onlySeen', options.onlySeen ?? false, [true, false]);
  const includeSeen = oneOf('includeSeen', options.includeSeen ?? onlySeen, [true, false]);
  if (onlySeen && !includeSeen) throw invalid('includeSeen', false, 'true or left out with onlySeen');
  return [includeSeen, onlySeen];
}

/** The names in `options` have been checked. */
export function readRecommending(options: Options, model: ServedModel): Recommending {
  const [includeSeen, onlySeen] = readSeen(options);
  const { novelty, time } = readScoring(options);
  const diversity = numberIn('diversity', options.diversity ?? 0, 0, 1);
  const explore = numberIn('explore', options.explore ?? 0, 0, 1);
  const { count, exclude, only, boosts, groups, mostPerGroup } = readArrangement(options, model.labels.items);
  const withRatings = model.predictsRatings;
  // Spelled out, because spreading objects would take as long as a list does.
  return {
    count,
    exclude,
    only,
    boosts,
    groups,
    mostPerGroup,
    novelty,
    time,
    diversity,
    explore,
    includeSeen,
    onlySeen,
    withRatings,
  };
}
