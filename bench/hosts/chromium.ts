import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { gzipSync } from 'node:zlib';
import type { Browser } from 'playwright-core';
import { findChromium } from '../../scripts/browser.js';
import type { Outcome, Workload } from '../measure/workloads.js';
import { inPackage } from '../paths.js';
import { Missing } from '../report.js';
import { peakBytesOf } from './memory.js';

const imports = {
  latentrec: '/dist/index.js',
  'latentrec/csv': '/dist/csv.js',
  'latentrec/serve': '/dist/serve.js',
};
const SERVED = /^\/(dist|bench\/build)(\/[\w-][\w.-]*)+\.(js|bin)$/;

/** Serves `html` and the built files. Like a static host, it compresses scripts and nothing else. */
async function serve(html: string) {
  const server = createServer(({ url = '' }, response) => {
    if (url === '/')
      return response.writeHead(200, { 'content-type': 'text/html' }).end(`<!doctype html>${html}`);
    if (!SERVED.test(url)) return response.writeHead(404).end();
    const bytes = readFileSync(inPackage(url.slice(1)));
    if (url.endsWith('.bin')) return response.end(bytes);
    return response
      .writeHead(200, { 'content-type': 'text/javascript', 'content-encoding': 'gzip' })
      .end(gzipSync(bytes));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  return { url: `http://127.0.0.1:${port}/`, [Symbol.dispose]: () => void server.close() };
}

/** The peak resident size of the largest renderer. */
async function peakBytes(browser: Browser) {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send('SystemInfo.getProcessInfo');
  return Math.max(...processInfo.filter(({ type }) => type === 'renderer').map(({ id }) => peakBytesOf(id)));
}

async function launch() {
  const executablePath = findChromium();
  if (!executablePath) throw new Missing('Chromium: put it on PATH or set CHROMIUM_PATH');
  return (await import('playwright-core')).chromium.launch({ executablePath });
}

/** Runs a workload on the main thread of a page in a fresh browser. */
export async function runInChromium(workload: Workload): Promise<Outcome> {
  using server = await serve(`<script type="importmap">${JSON.stringify({ imports })}</script>`);
  await using browser = await launch();
  const page = await browser.newPage();
  await page.goto(server.url);
  const outcome = await page.evaluate(
    async ({ script, json }) => {
      const { run } = (await import(script)) as typeof import('./page.entry.js');
      return run(JSON.parse(json) as Workload);
    },
    { script: '/bench/build/page.entry.js', json: JSON.stringify(workload) },
  );
  return { ...outcome, peakBytes: await peakBytes(browser) };
}

/** Milliseconds from opening a page in a fresh browser until `script` sets its title, at 1.6 Mbit/s and 150 ms a request. */
export async function timeSlowVisit(script: string) {
  using server = await serve(`<script type="module" src="/${script}"></script>`);
  await using browser = await launch();
  const page = await browser.newPage();
  const session = await page.context().newCDPSession(page);
  await session.send('Network.enable');
  await session.send('Network.emulateNetworkConditions', {
    offline: false,
    latency: 150,
    downloadThroughput: 1.6e6 / 8,
    uploadThroughput: -1,
  });
  await page.goto(server.url);
  await page.waitForFunction(() => document.title);
  return Number(await page.title());
}
