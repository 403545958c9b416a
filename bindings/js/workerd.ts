// Cloudflare's runtime cannot compile bytes, so here the engine arrives as a module that is already compiled.
import glue from '../engine/engine.js';
import compiled from './engine.wasm';
import { instantiate } from './engine/start.js';
import { library } from './library.js';

export * from './common.js';
// Each call gets an instance of its own, whose memory is collected with the model. A Worker has only 128 MB, an
// instance never gives memory back, and older compatibility dates have no FinalizationRegistry to free a model.
export const { train, load, fromFactors, evaluate, crossValidate, tune } = library(() =>
  instantiate(glue, compiled),
);
