// A second reader of the file format, which reaches the values that a model has no accessor for.

const HEADER_AT = 20;
export const TYPES = {
  uint8: Uint8Array,
  uint16: Uint16Array,
  int8: Int8Array,
  int32: Int32Array,
  float32: Float32Array,
  float64: Float64Array,
};

/** The JSON header of a saved model, and its arrays by name. */
export function parseSaved(bytes) {
  const file = Buffer.from(bytes);
  let end = HEADER_AT + file.readUInt32LE(16);
  const header = JSON.parse(file.toString('utf8', HEADER_AT, end));
  const arrays = {};
  for (const { name, type, bytes: length } of header.arrays) {
    const start = Math.ceil(end / 8) * 8;
    end = start + length;
    arrays[name] = [...new TYPES[type](Uint8Array.from(file.subarray(start, end)).buffer)];
  }
  return { header, arrays };
}

/** An array with the zeros that its mask leaves out put back. Undefined if the file has no such array. */
export function unmasked(arrays, name) {
  const mask = arrays[`${name}.mask`];
  if (!mask) return arrays[name];
  const bits = mask.flatMap((byte) => [0, 1, 2, 3, 4, 5, 6, 7].map((bit) => (byte >> bit) & 1));
  let kept = 0;
  return bits.slice(0, bits.lastIndexOf(1)).map((bit) => (bit ? arrays[name][kept++] : 0));
}

/** A stored user's row of the first table of users' vectors in the model's file. Empty if there is none. */
export function savedVectorOf(model, user) {
  const { header, arrays } = parseSaved(model.save({ users: true }));
  const { name, columns = 0 } = header.arrays.find(({ name }) => name.endsWith('.users.vectors')) ?? {};
  const start = columns * header.users.indexOf(user);
  return Float32Array.from(unmasked(arrays, name)?.slice(start, start + columns) ?? []);
}

/** The parts of `mean + user bias + item bias + user vector · item vector`, in the order of the ids. */
export function termsOf(model) {
  const { arrays } = parseSaved(model.save({ users: true }));
  const array = (name) => unmasked(arrays, `ranker.0.factors.${name}`);
  const side = (name, factorsOf) => {
    const biases = array(`${name}.biases`);
    return model[name].map((id, index) => ({ bias: biases?.[index] ?? 0, factors: [...factorsOf(id)] }));
  };
  return {
    mean: array('mean')?.[0] ?? 0,
    users: side('users', (id) => model.userFactors(id)),
    items: side('items', (id) => model.itemFactors(id)),
    array,
  };
}
