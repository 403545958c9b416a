import * as single from 'latentrec';
import * as csv from 'latentrec/csv';
import * as serve from 'latentrec/serve';
import * as threaded from 'latentrec/threads';
import { onBothEngines } from './scenario.js';

function watchThreads(started, failed) {
  // The engine's threads do not keep a process alive, so the wait for one has to.
  const timer = setTimeout(() => failed(new Error('No thread started.')), 20_000);
  process.once('worker', (worker) => worker.once('message', () => started(clearTimeout(timer))));
}

export const results = () => onBothEngines({ single, threaded, csv, serve }, watchThreads);
