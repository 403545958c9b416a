import { invalid, knownOptions, oneOf } from '../errors.js';
import type { EngineModel } from '../model/engine-model.js';
import { pack } from '../model/file.js';
import { finish } from '../work.js';

const USERS_CHOICE =
  "true or false. true keeps every user's id, history and vector, so publishing the file would publish those. " +
  'false leaves them out, so the file is safe to ship, but its users are lost and each visitor must be passed as a history';

export function save(model: EngineModel, given: unknown): Uint8Array<ArrayBuffer> {
  const { users: withUsers, precision = 'float32' } = knownOptions('save', given, ['users', 'precision']);
  if (typeof withUsers !== 'boolean') throw invalid('The users option of save', withUsers, USERS_CHOICE);
  const isQuantized = oneOf('precision', precision, ['float32', 'int8']) === 'int8';
  const arrays = model.call((module, handle) => module.save(handle, { withUsers, isQuantized }));
  const { options, hasUsers, users, items, attributes } = model.labels;
  const fields = {
    options,
    hasUsers: hasUsers && withUsers,
    users: withUsers ? users.ids : [],
    items: items.ids,
    attributes: attributes.ids,
  };
  return finish(pack(fields, arrays));
}
