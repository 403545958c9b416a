// Fuzzes the model loader: node tests/robustness/fuzz.js [rounds per model] [first seed]
// Prints how many files loaded and how many were refused, or else the case that did something worse.
import assert from 'node:assert/strict';
import { inspect } from 'node:util';
import CRC32 from 'crc-32';
import { algorithms, load, train } from 'latentrec';
import { attributesOf, planted, random } from '../support/data.js';
import { parseSaved, TYPES } from '../support/saved.js';
import { nameOf, VARIANTS } from '../support/variants.js';
import { queriesOf } from './common.js';
import { capMemory } from './heap.js';

const [rounds = 60, firstSeed = 0] = process.argv.slice(2).map(Number);
const [USERS, ITEMS] = [12, 9];

const COUNTS = [0, 1, 2, 3, 4, 5, 6, -1, ITEMS, USERS, USERS + 1, 1025, 1e6, 1e9, -1e9, 2 ** 31 - 1, 2 ** 31];
const NUMBERS = [...COUNTS, 0.5, 1e-40, 1e-300, 1e19, 1e38, -1e38, 1e300, Infinity, -Infinity, NaN];
const VALUES = [undefined, null, true, false, '', 'x', '__proto__', 'popular', [], [0], [[]], {}, ...COUNTS];

/** The file for a header and its arrays, with a valid checksum. `claims` override what is true of an array. */
function write(original, header) {
  const parts = header.arrays.map(({ type, values }) => Buffer.from(TYPES[type].from(values).buffer));
  const arrays = header.arrays.map(({ name, type, columns, claims }, at) => ({
    name,
    type,
    columns,
    bytes: parts[at].length,
    ...claims,
  }));
  const text = Buffer.from(JSON.stringify({ ...header.fields, arrays }));
  const start = Buffer.from(original.subarray(0, 20));
  const body = parts.reduce(
    (all, part) => Buffer.concat([all, Buffer.alloc(-all.length & 7), part]),
    Buffer.concat([start, text]),
  );
  const file = Buffer.concat([body, Buffer.alloc(4)]);
  file.writeUInt32LE(file.length, 12);
  file.writeUInt32LE(text.length, 16);
  return signed(file);
}

function signed(file) {
  file.writeInt32LE(CRC32.buf(file.subarray(0, -4)), file.length - 4);
  return file;
}

function read(file) {
  const {
    header: { arrays: directory, ...fields },
    arrays,
  } = parseSaved(file);
  return { fields, arrays: directory.map((entry) => ({ ...entry, values: arrays[entry.name] })) };
}

/** Makes one change to `header`, and says which. `donors` are arrays from models of every kind. */
function mutate({ fields, arrays }, donors, { below }) {
  const pick = (list) => list[below(list.length)];
  const array = pick(arrays);
  const set = (label, target, key, value) => `${label}[${key}] = ${inspect((target[key] = value))}`;
  const setValue = () => set(array.name, array.values, below(array.values.length), pick(NUMBERS));
  const setField = (label, target) =>
    set(label, target, pick(Object.keys(target)), structuredClone(pick(VALUES)));
  return pick([
    setValue,
    setValue,
    setValue,
    () => `${array.name} filled with ${array.values.fill(pick(NUMBERS))[0]}`,
    () => set(array.name, array.values, 'length', below(array.values.length + 3)),
    () => set(array.name, array, 'columns', pick(COUNTS)),
    () => set(array.name, array, 'type', pick(Object.keys(TYPES))),
    () => set(array.name, array, 'claims', { [pick(['name', 'type', 'columns', 'bytes'])]: pick(VALUES) }),
    () => `${arrays.splice(arrays.indexOf(array), 1)[0].name} removed`,
    () => {
      const donor = structuredClone(pick(donors));
      const at = arrays.findIndex(({ name }) => name === donor.name);
      arrays[at < 0 ? arrays.length : at] = donor;
      return `${donor.name} from another model, starting with ${donor.values[0]}`;
    },
    () => setField('header', fields),
    () => {
      const name = pick(['options', 'users', 'items', 'attributes']);
      return fields[name] instanceof Object ? setField(name, fields[name]) : setValue();
    },
  ])();
}

function damage(original, donors, seed) {
  const source = random(seed);
  const { below } = source;
  if (seed % 8 > 0) {
    const header = read(original);
    const changes = Array.from({ length: 1 + below(2) }, () => mutate(header, donors, source));
    return [write(original, header), changes.join('; ')];
  }
  const file = Buffer.from(original);
  const at = below(seed % 16 === 0 ? 24 : file.length);
  file[at] ^= 1 << below(8);
  return [signed(file), `a bit of byte ${at} flipped`];
}

/** Whether the file loads. One that does must answer every call. */
async function loadAndUse(file) {
  const model = await load(file).catch((error) => {
    assert.equal(error.constructor, Error, error);
    assert.match(error.message, /^(The saved model|This is not a latentrec model)/);
  });
  if (!model) return false;
  const ask = async () => {
    for (const query of Object.values(queriesOf(model))) await query();
  };
  await ask();
  const [user = 'first', item] = [model.users[0], model.items[0]];
  const rating = model.options.scale?.[0] ?? 2;
  try {
    model.update([
      { user, item: 'new', rating, time: '2021-01-01' },
      { user: 'new', item },
    ]);
  } catch (error) {
    // Finite values can still be large enough to overflow.
    if (!/too far from those in training/.test(error.message)) throw error;
  }
  await ask();
  model.forget(user);
  await ask();
  model.dispose();
  return true;
}

// The files are a few kilobytes, so running out of this much counts as a huge allocation.
capMemory(32 << 20);

const { rows } = planted({ users: USERS, items: ITEMS, density: 0.6 });
const attributes = (count) => attributesOf(count, (id) => [id % 2 ? 'a' : 'b']);
const small = {
  factors: 3,
  ratingFactors: 2,
  epochs: 2,
  bins: 3,
  userAttributes: attributes(USERS),
  itemAttributes: attributes(ITEMS),
};
const samples = [];
for (const variant of VARIANTS) {
  const options = Object.entries(small).filter(([name]) => name in algorithms[variant.algorithm].options);
  const model = await train(rows, { ...variant, ...Object.fromEntries(options) });
  model.update([{ user: 1, item: 'late', rating: 3 }]);
  samples.push([
    nameOf(variant),
    [
      model.save({ users: true }),
      ...['int8', 'int4'].map((precision) => model.save({ users: false, minUsers: 1, precision })),
    ],
  ]);
}
const donors = samples.flatMap(([, files]) => files.flatMap((file) => read(file).arrays));

const counts = { loaded: 0, refused: 0, failed: 0 };
for (const [index, [name, files]] of samples.entries()) {
  assert.ok(write(files[0], read(files[0])).equals(files[0]), 'the fuzzer does not write the format');
  for (let round = firstSeed; round < firstSeed + rounds; round++) {
    const [file, change] = damage(
      files[round % 3 === 0 ? 1 + (round % 2) : 0],
      donors,
      round * samples.length + index,
    );
    try {
      counts[(await loadAndUse(file)) ? 'loaded' : 'refused']++;
    } catch (error) {
      console.error(`${name}, seed ${round}, ${change}: ${error}`);
      counts.failed++;
    }
  }
}
console.log(JSON.stringify(counts));
