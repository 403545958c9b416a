import glue from '../engine/engine.js';
import embedded from '../engine/engine.wasm';
import { compile } from './engine/embedded.js';
import { instantiate, lazily } from './engine/start.js';
import { library } from './library.js';

export * from './common.js';
export const { train, load, fromFactors, evaluate, crossValidate, tune } = library(
  lazily(async () => instantiate(glue, await compile(embedded))),
);
