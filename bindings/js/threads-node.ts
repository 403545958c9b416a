// The engine is imported late, because it awaits at its top level. Its workers load the same file.
import { threaded } from './threaded.js';

export * from './common.js';
export type { ThreadOptions } from './threaded.js';
export const { train, load, fromFactors, crossValidate, tune } = threaded(async () =>
  (await import('./engine/node.threads.js')).default(),
);
