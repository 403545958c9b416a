// latentrec/serve for Cloudflare's runtime. workerd.ts gives the reasons for the differences.
import glue from '../engine/serve.js';
import { instantiate } from './engine/start.js';
import compiled from './serve.wasm';
import { loader } from './serve/load.js';

export const load = loader(() => instantiate(glue, compiled));
