// What every entry point exports unchanged.
export { algorithms, type Algorithm, type AlgorithmSpec, type OptionSpec } from './algorithms.js';
export type { Interactions } from './data/interactions.js';
export type { CrossValidateOptions, TuneOptions, Tuning } from './library.js';
export { limits } from './limits.js';

export { split, type Split } from './eval/split.js';
export type { CrossValidation } from './train/trials.js';
export type { Factors } from './train/from-factors.js';
export type { Model } from './model.js';
export type { ModelSource } from './model/source.js';
export type {
  AlgorithmOptions,
  Attributes,
  Texts,
  ModelOptions,
  Search,
  TrainOptions,
  UpdateOptions,
} from './train/option-types.js';
export type * from './types.js';
