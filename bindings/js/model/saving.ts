import { IdTable } from '../data/ids.js';
import type { Engine } from '../engine/engine.js';
import type { NamedArray } from '../engine/shapes.js';
import { invalid, isRecord, knownOptions, oneOf } from '../errors.js';
import { checkLimit } from '../limits.js';
import { readPlan, resolvedOptions } from '../train/options.js';
import { finish, type Work } from '../work.js';
import { damaged, pack, unpack } from './file.js';
import { Served, type Labels } from './served.js';

const USERS_CHOICE =
  "true or false. true keeps every user's id, history and vector, so publishing the file would publish those. " +
  'false leaves them out, so the file is safe to ship, but its users are lost and each visitor must be passed as a history';

export function save(served: Served, given: unknown): Uint8Array<ArrayBuffer> {
  const { users: withUsers, precision = 'float32' } = knownOptions('save', given, ['users', 'precision']);
  if (typeof withUsers !== 'boolean') throw invalid('The users option of save', withUsers, USERS_CHOICE);
  const isSmall = oneOf('precision', precision, ['float32', 'int8']) === 'int8';
  const arrays = served.call<NamedArray[]>((handle) => handle.save(withUsers, isSmall));
  const { options, hasUsers, users, items, attributes } = served.labels;
  const fields = {
    options,
    hasUsers: hasUsers && withUsers,
    users: withUsers ? users.ids : [],
    items: items.ids,
    attributes: attributes.ids,
  };
  return finish(pack(fields, arrays));
}

/** The bytes of any source that `load` takes. They are a copy, made at once, so the caller may reuse or transfer theirs. */
export async function readSource(given: unknown): Promise<Uint8Array> {
  const source =
    typeof (given as PromiseLike<unknown> | undefined)?.then === 'function' ? await given : given;
  const checkSize = (size: number) => checkLimit('modelFileBytes', size, 'bytes in the saved model');
  if (isRecord(source) && typeof source.arrayBuffer === 'function') {
    const file = source as unknown as Blob | Response;
    if ('ok' in file && !file.ok)
      throw new Error(`The request for the model failed with status ${file.status}: ${file.url}`);
    checkSize('size' in file ? file.size : Number(file.headers.get('content-length')));
    const body = await file.arrayBuffer();
    // A response need not state its length.
    checkSize(body.byteLength);
    return new Uint8Array(body);
  }
  const isView = ArrayBuffer.isView(source);
  if (!isView && !/ArrayBuffer]$/.test(Object.prototype.toString.call(source))) {
    throw invalid(
      'The source',
      source,
      'the bytes from save, a Blob, a Response, or a promise of one, as in load(fetch(url))',
    );
  }
  const bytes = isView
    ? new Uint8Array(source.buffer, source.byteOffset, source.byteLength)
    : new Uint8Array(source as ArrayBuffer);
  checkSize(bytes.length);
  return bytes.slice();
}

function* readLabels({ options, hasUsers, users, items, attributes }: Record<string, unknown>): Work<Labels> {
  const list = (name: string, ids: unknown) => {
    if (Array.isArray(ids)) return ids as unknown[];
    throw invalid(name, ids, 'an array');
  };
  try {
    const plan = readPlan(options);
    return {
      options: resolvedOptions(plan, plan.settings),
      hasUsers: oneOf('hasUsers', hasUsers, [true, false]),
      users: yield* IdTable.of('user', list('users', users), true),
      items: yield* IdTable.of('item', list('items', items)),
      attributes: yield* IdTable.of('attribute', list('attributes', attributes)),
    };
  } catch (error) {
    throw damaged(`in its header, ${(error as Error).message}`);
  }
}

export function* opening(engine: Engine, file: Uint8Array): Work<Served> {
  const { fields, arrays } = yield* unpack(file);
  const labels = yield* readLabels(fields);
  const served = engine.call((module) => new Served(engine, module.open(arrays)!, labels));
  const { users, items, userAttributes } = served.description;
  if (
    users === labels.users.ids.length &&
    items === labels.items.ids.length &&
    userAttributes === labels.attributes.ids.length
  )
    return served;
  served.dispose();
  throw damaged('its ids do not match its arrays.');
}
