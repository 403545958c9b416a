// The plain values that cross into bindings/embind.cpp and back. Ids are indices, and NaN is an absent number.

type Numbers = ArrayLike<number>;

export interface EngineRows {
  user: Numbers;
  item: Numbers;
  rating?: Numbers;
  weight?: Numbers;
  time?: Numbers;
}

/** Who holds which attribute: `user` is the holder and `item` the attribute. */
export interface EngineAttributes extends EngineRows {
  rows: number;
  columns: number;
}

/** `users` are a model's indices, or -1 for visitors. `rows` and `attributes` refer to them by position. */
export interface Batch {
  users: Numbers;
  rows?: EngineRows;
  attributes?: EngineAttributes;
}

export interface Selection {
  count: number;
  exclude?: Numbers;
  only?: Numbers;
}

/** Lists laid end to end. `ratings` is empty from a model that only ranks. */
export interface Lists {
  sizes: Int32Array;
  indices: Int32Array;
  scores: Float32Array;
  ratings: Float64Array;
}

/** A number, or a `choice` if that is not empty. */
export interface Setting {
  name: string;
  number: number;
  choice: string;
}

/** As in src/train/survey.hpp. */
export interface Survey {
  userIds: Int32Array;
  itemIds: Int32Array;
  ratings: Float32Array;
  weights: Float32Array;
}

export interface Description {
  users: number;
  items: number;
  predicts: boolean;
  userAttributes: number;
  singularValues: Float32Array;
}

export interface NamedArray {
  name: string;
  type: string;
  columns: number;
  bytes: Uint8Array;
}
