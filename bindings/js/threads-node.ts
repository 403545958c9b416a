import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { threaded } from './threaded.js';

/** Gives a Web Worker's script the global object that it expects. The real one differs in Node, Deno and Bun. */
function forNode(script: string, name: string): string {
  return `
    const { parentPort } = require('node:worker_threads');
    const scope = { name: ${JSON.stringify(name)}, WorkerGlobalScope: Object };
    scope.self = scope.globalThis = scope;
    scope.postMessage = (message) => parentPort.postMessage(message);
    parentPort.on('message', (data) => scope.onmessage({ data }));
    with (scope) { ${script} }`;
}

/** A thread starts from text and not from a file, which after bundling would be the whole of the user's program. */
function spawn(script: string, name: string) {
  // A thread refuses some of the program's flags, and needs none.
  const thread = new Worker(forNode(script, name), { eval: true, execArgv: [] });
  const worker = {
    onmessage: undefined as ((event: { data: unknown }) => void) | undefined,
    postMessage: (message: unknown) => thread.postMessage(message),
    terminate: () => void thread.terminate(),
  };
  thread.on('message', (data) => worker.onmessage?.({ data }));
  thread.unref();
  return worker;
}

export * from './common.js';
export type { ThreadOptions } from './threaded.js';
export const { train, load, fromFactors, evaluate, crossValidate, tune } = threaded({
  cores: availableParallelism,
  spawn,
});
