import { algorithms, type Algorithm } from '../algorithms.js';
import { fieldOf, readDescriptions, READERS, type DescriptionOption } from '../data/descriptions.js';
import { IdTable } from '../data/ids.js';
import type { Interactions } from '../data/interactions.js';
import { checkScale, checkThumbs, gathered } from '../data/select.js';
import { knownOptions } from '../errors.js';
import { checkLimit } from '../limits.js';
import type { EngineModel } from '../model/engine-model.js';
import type { Id } from '../types.js';
import { finish } from '../work.js';

/** Numbers ids as a table would, and adds the new ones to it only on `commit`. */
class Numbering {
  #added?: IdTable;

  constructor(readonly table: IdTable) {}

  readonly indexOf = (id: Id): number => {
    const index = this.table.find(id);
    return index >= 0
      ? index
      : this.table.ids.length + (this.#added ??= new IdTable(this.table.field)).add(id);
  };

  /** Throws if that is too many. */
  get count(): number {
    const count = this.table.ids.length + (this.#added?.ids.length ?? 0);
    checkLimit(`${this.table.field}s`, count, `distinct ${this.table.field}s`);
    return count;
  }

  commit(): void {
    for (const id of this.#added?.ids ?? []) this.table.add(id);
  }
}

/** The kinds of description that the model's algorithm takes. */
export function descriptionOptions({ labels }: EngineModel): DescriptionOption[] {
  const { options } = algorithms[labels.options.algorithm as Algorithm];
  return (Object.keys(READERS) as DescriptionOption[]).filter((name) => name in options);
}

function readOptions(model: EngineModel, given: unknown) {
  if (given === undefined) return [];
  const taken = descriptionOptions(model);
  const options = knownOptions(`update of a model of "${model.labels.options.algorithm}"`, given, taken);
  return taken.map(
    (name) =>
      [name, finish(readDescriptions(name, options[name], model.labels[`${fieldOf(name)}s`].ids))] as const,
  );
}

export function update(model: EngineModel, table: Interactions, options?: unknown): void {
  const described = readOptions(model, options);
  const { labels } = model;
  checkScale(table, labels.options.scale);
  if (model.hasOnlyThumbs) checkThumbs(table);
  const [user, item, attribute] = [labels.users, labels.items, labels.attributes].map(
    (ids) => new Numbering(ids),
  );
  const batch = {
    users: table.userIds.map(user.indexOf),
    rows: {
      ...table.rows,
      item: finish(gathered(Int32Array.from(table.itemIds, item.indexOf), table.rows.item)),
    },
  };
  const descriptions = Object.fromEntries(
    described.map(([name, entries]) => {
      const isOfUsers = fieldOf(name) === 'user';
      const values = entries.flatMap(([, list]) =>
        isOfUsers ? list.map(attribute.indexOf) : (list as number[]),
      );
      const owners = entries.map(([id]) => (isOfUsers ? user : item).indexOf(id));
      return [name, { owners, sizes: entries.map(([, list]) => list.length), values }];
    }),
  );
  const additions = {
    users: user.count,
    items: item.count,
    userAttributes: attribute.count,
    batch,
    descriptions,
  };
  const isWaiting = model.change((module, handle) => module.update(handle, additions), false);
  model.settle = isWaiting ? () => model.call((module, handle) => module.settle(handle), false) : undefined;
  for (const numbering of [user, item, attribute]) numbering.commit();
}
