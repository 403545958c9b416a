// Cloudflare's runtime cannot compile bytes, so here the engine arrives as a module that is already compiled.
import createModule from '../engine/engine.js';
import { lazily } from './engine/engine.js';
import compiled from './engine.wasm';
import { library } from './library.js';

function instantiateWasm(
  imports: WebAssembly.Imports,
  receive: (instance: WebAssembly.Instance) => void,
): void {
  receive(new WebAssembly.Instance(compiled, imports));
}

export * from './common.js';
export const { train, load, fromFactors, crossValidate, tune } = library(
  lazily(() => createModule({ instantiateWasm })),
);
