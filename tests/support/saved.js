// A second reader of the file format, which reaches the values that a model has no accessor for.

const HEADER_AT = 20;
const TYPES = { int8: Int8Array, int32: Int32Array, float32: Float32Array, float64: Float64Array };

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

/** The terms of `mean + user bias + item bias + user vector · item vector`, in the order of the ids. */
export function termsOf(model) {
  const { arrays } = parseSaved(model.save({ users: true }));
  const side = (name, factorsOf) =>
    model[name].map((id, index) => ({
      bias: arrays[`ranker.${name}.biases`][index],
      factors: [...factorsOf(id)],
    }));
  return {
    mean: arrays['ranker.mean']?.[0] ?? 0,
    users: side('users', (id) => model.userFactors(id)),
    items: side('items', (id) => model.itemFactors(id)),
    arrays,
  };
}
