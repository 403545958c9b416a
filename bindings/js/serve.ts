import glue from '../engine/serve.js';
import embedded from '../engine/serve.wasm';
import { compile } from './engine/embedded.js';
import { instantiate, lazily } from './engine/start.js';
import { loader } from './serve/load.js';

export type { ModelSource } from './model/source.js';
export type { ServingModel } from './serve/serving-model.js';
export type * from './types.js';
export const load = loader(lazily(async () => instantiate(glue, await compile(embedded))));
