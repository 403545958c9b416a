import { isMainThread } from 'node:worker_threads';
import { results } from './on-server.js';

if (!isMainThread) throw new Error('A thread ran the program.');
const { Worker } = globalThis;
results().then((result) => {
  if (globalThis.Worker !== Worker) throw new Error('The global Worker was replaced.');
  console.log(JSON.stringify(result));
});
