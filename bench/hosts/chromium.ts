import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Browser } from 'playwright-core';
import { findChromium } from '../../scripts/browser.js';
import type { Outcome, Workload } from '../measure/workloads.js';
import { inPackage } from '../paths.js';
import { Missing } from '../report.js';

const imports = { latentrec: '/dist/index.js', 'latentrec/csv': '/dist/csv.js' };
const html = `<!doctype html><script type="importmap">${JSON.stringify({ imports })}</script>`;
const servedScripts = /^\/(dist|bench\/build)(\/[\w-][\w.-]*)+\.js$/;

async function serve() {
  const server = createServer(({ url = '' }, response) => {
    const send = (type: string) => (body: string | Buffer) =>
      response.writeHead(200, { 'content-type': type }).end(body);
    const refuse = () => response.writeHead(404).end();
    if (url === '/') send('text/html')(html);
    else if (servedScripts.test(url)) readFile(inPackage(url.slice(1))).then(send('text/javascript'), refuse);
    else refuse();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  return { url: `http://127.0.0.1:${port}/`, [Symbol.dispose]: () => void server.close() };
}

/** The peak resident size of the largest renderer. Only Linux tells it. */
async function peakBytes(browser: Browser) {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send('SystemInfo.getProcessInfo');
  let peak = 0;
  for (const { id } of processInfo.filter(({ type }) => type === 'renderer')) {
    const status = await readFile(`/proc/${id}/status`, 'utf8').catch(() => '');
    peak = Math.max(peak, 1024 * Number(/VmHWM:\s*(\d+)/.exec(status)?.[1] ?? 0));
  }
  return peak || undefined;
}

/** Runs a workload on the main thread of a page in a fresh browser. */
export async function runInChromium(workload: Workload): Promise<Outcome & { version: string }> {
  const executablePath = findChromium();
  if (!executablePath) throw new Missing('Chromium: put it on PATH or set CHROMIUM_PATH');
  const { chromium } = await import('playwright-core');
  using server = await serve();
  await using browser = await chromium.launch({ executablePath });
  const page = await browser.newPage();
  await page.goto(server.url);
  const outcome = await page.evaluate(
    async ({ script, json }) => {
      const { run } = (await import(script)) as typeof import('./page.entry.js');
      return run(JSON.parse(json) as Workload);
    },
    { script: '/bench/build/page.entry.js', json: JSON.stringify(workload) },
  );
  return { ...outcome, peakBytes: await peakBytes(browser), version: browser.version() };
}
