import { IdTable } from '../data/ids.js';
import type { Engine, ServingModule } from '../engine/engine.js';
import type { NamedArray, Shape } from '../engine/types.js';
import { invalid, isRecord, oneOf } from '../errors.js';
import type { Work } from '../work.js';
import { EngineModel, type Labels } from './engine-model.js';
import { damaged, unpack, VERSION } from './file.js';

/** What differs between the entry points that open a model. */
export interface Opener<Bound> {
  /** Checks the options in the header. */
  readOptions(options: unknown): Labels['options'];
  /** Brings the arrays of a format 1 file up to date. */
  migrate(module: Bound, arrays: NamedArray[], shape: Shape): NamedArray[];
}

function* readLabels(header: Record<string, unknown>, opener: Opener<never>): Work<Labels> {
  const list = (name: string) => {
    if (Array.isArray(header[name])) return header[name] as unknown[];
    throw invalid(name, header[name], 'an array');
  };
  try {
    return {
      options: opener.readOptions(header.options),
      givenOptions: isRecord(header.givenOptions) ? header.givenOptions : undefined,
      hasUsers: oneOf('hasUsers', header.hasUsers, [true, false]),
      users: yield* IdTable.of('user', list('users'), true),
      items: yield* IdTable.of('item', list('items')),
      attributes: yield* IdTable.of('attribute', list('attributes')),
    };
  } catch (error) {
    throw damaged(`in its header, ${(error as Error).message}`);
  }
}

export function* opening<Bound extends ServingModule>(
  engine: Engine<Bound>,
  file: Uint8Array,
  opener: Opener<Bound>,
): Work<EngineModel<Bound>> {
  const { version, header, arrays } = yield* unpack(file);
  const labels = yield* readLabels(header, opener);
  const { users, items, attributes } = labels;
  const shape = { users: users.ids.length, items: items.ids.length, userAttributes: attributes.ids.length };
  return new EngineModel(
    engine,
    (module) => module.open(version === VERSION ? arrays : opener.migrate(module, arrays, shape), shape),
    labels,
  );
}
