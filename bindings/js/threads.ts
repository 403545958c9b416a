import createModule from './engine/web.threads.js';
import { threaded } from './threaded.js';

export * from './common.js';
export type { ThreadOptions } from './threaded.js';
export const { train, load, fromFactors, crossValidate, tune } = threaded(createModule);
