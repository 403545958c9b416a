import { onBothEngines } from './scenario.js';

export function watchThreads(started, failed) {
  const { Worker: Original } = globalThis;
  globalThis.Worker = function (...parameters) {
    const worker = new Original(...parameters);
    worker.addEventListener('message', started);
    worker.addEventListener('error', () => failed(new Error('A thread did not start.')));
    return worker;
  };
}

export const inBrowser = (entries) => onBothEngines(entries, watchThreads);

export function resultOf(worker) {
  return new Promise((resolve) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = ({ message }) => resolve(`The worker failed: ${message}`);
  });
}

/** Sends the page's own results, with those from elsewhere, to the test. */
export async function report(page, elsewhere) {
  const body = JSON.stringify({ page: await page, elsewhere: await elsewhere });
  await fetch(new URLSearchParams(location.search).get('report'), { method: 'POST', body });
}
