import { integerIn, invalid, knownOptions, oneOf } from '../errors.js';
import { limits } from '../limits.js';
import type { EngineModel } from '../model/engine-model.js';
import { pack } from '../model/file.js';
import { finish } from '../work.js';
import { compacted, published } from './copies.js';

const MIN_USERS = 5;
const BITS = { float32: 32, int8: 8, int4: 4 };

const USERS_CHOICE =
  "true or false. true keeps every user's id, history and vector, so publishing the file would publish those. " +
  'false leaves out the users and what rests on only a few of them, so the file can be published, and each visitor must be passed as a history';

function write(model: EngineModel, withUsers: boolean, bits: number): Uint8Array<ArrayBuffer> {
  const arrays = model.call((module, handle) => module.save(handle, { withUsers, bits }));
  const { options, givenOptions, hasUsers, users, items, attributes } = model.labels;
  const fields = {
    options,
    givenOptions: withUsers ? givenOptions : undefined,
    hasUsers: hasUsers && withUsers,
    users: withUsers ? users.ids : [],
    items: items.ids,
    attributes: attributes.ids,
  };
  return finish(pack(fields, arrays));
}

export function save(model: EngineModel, given: unknown): Uint8Array<ArrayBuffer> {
  const options = knownOptions('save', given, ['users', 'precision', 'minUsers']);
  const { users: withUsers, precision = 'float32', minUsers = withUsers ? 1 : MIN_USERS } = options;
  if (typeof withUsers !== 'boolean') throw invalid('The users option of save', withUsers, USERS_CHOICE);
  const bits = BITS[oneOf('precision', precision, Object.keys(BITS) as (keyof typeof BITS)[])];
  const fewest = integerIn('minUsers', minUsers, 1, limits.users);
  if (withUsers && fewest > 1)
    throw new TypeError(
      'minUsers goes with users: false. A file with users: true holds every history, and is not for publishing.',
    );
  const hasChanged = model.revision > 0 || model.labels.users.gaps.length > 0;
  const copy = fewest > 1 ? published(model, fewest) : hasChanged ? compacted(model) : undefined;
  try {
    return write(copy ?? model, withUsers, bits);
  } finally {
    copy?.dispose();
  }
}
