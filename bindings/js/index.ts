import createModule from '../engine/engine.js';
import { checkHost, lazily } from './engine/engine.js';
import { library } from './library.js';

export * from './common.js';
export const { train, load, fromFactors, crossValidate, tune } = library(
  lazily(() => checkHost().then(() => createModule())),
);
