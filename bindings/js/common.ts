// What every entry point exports unchanged.
export { algorithms, type Algorithm, type AlgorithmSpec, type OptionSpec } from './algorithms.js';
export type { Interactions } from './data/interactions.js';
export type { CrossValidateOptions, ModelSource, TuneOptions, Tuning } from './library.js';
export { limits } from './limits.js';
export { evaluate } from './measure/evaluate.js';
export { split, type Split } from './measure/split.js';
export type { CrossValidation, MetricName } from './measure/trials.js';
export type { Factors } from './model/from-factors.js';
export type { Model } from './model/model.js';
export type {
  AlgorithmOptions,
  Attributes,
  ModelOptions,
  Search,
  TrainOptions,
} from './train/option-types.js';
export type * from './types.js';
