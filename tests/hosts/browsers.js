// Opens a page in a browser, and waits for what the page posts back.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { chromium } from 'playwright-core';
import { findChromium } from '../../scripts/browser.js';
import { scratch } from '../package/consumer.js';

/** Listens on the loopback address until the test ends, and returns the origin. */
export async function listen(test, respond) {
  const server = createServer(respond).listen(0, '127.0.0.1');
  await once(server, 'listening');
  test.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** Serves a folder. With a `script`, the front page is one that loads it. */
export function serve(test, folder, { headers, script }) {
  const page = `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,"><script type="module" src="${script}"></script>`;
  return listen(test, async (request, response) => {
    const { pathname } = new URL(request.url, 'http://127.0.0.1');
    const name = pathname === '/' ? 'index.html' : pathname;
    const body =
      script && pathname === '/' ? page : await readFile(join(folder, name)).catch(() => undefined);
    const type = extname(name) === '.html' ? 'text/html' : 'text/javascript';
    response.writeHead(body ? 200 : 404, { 'content-type': type, ...headers }).end(body);
  });
}

/** An error in the console is a failure, unless it matches `expected`. */
export async function inChromium(test, url, expected) {
  const executablePath = findChromium();
  assert.ok(executablePath, 'Install Chromium, or set CHROMIUM_PATH.');
  const browser = await chromium.launch({ executablePath });
  test.after(() => browser.close());
  const page = await browser.newPage();
  await new Promise((_, reject) => {
    page.on('pageerror', reject);
    page.on('console', (message) => {
      if (message.type() === 'error' && !expected?.test(message.text())) reject(new Error(message.text()));
    });
    page.goto(url).catch(reject);
  });
}

export async function inFirefox(test, url) {
  // Its own services go to a proxy that refuses them, so that it contacts nobody.
  const { port } = new URL(await listen(test, (request, response) => response.writeHead(403).end()));
  const preferences = {
    'app.update.enabled': false,
    'app.normandy.enabled': false,
    'datareporting.policy.dataSubmissionEnabled': false,
    'datareporting.healthreport.uploadEnabled': false,
    'toolkit.telemetry.enabled': false,
    'network.captive-portal-service.enabled': false,
    'network.connectivity-service.enabled': false,
    'network.dns.disablePrefetch': true,
    'network.trr.mode': 5,
    'network.proxy.type': 1,
    'network.proxy.allow_bypass': false,
    'network.proxy.failover_direct': false,
    'network.proxy.http': '127.0.0.1',
    'network.proxy.http_port': Number(port),
    'network.proxy.ssl': '127.0.0.1',
    'network.proxy.ssl_port': Number(port),
  };
  const profile = scratch();
  const lines = Object.entries(preferences).map(
    (entry) => `user_pref(${entry.map((part) => JSON.stringify(part))});\n`,
  );
  writeFileSync(join(profile, 'user.js'), lines.join(''));
  const env = { ...process.env, HOME: profile, MOZ_CRASHREPORTER_DISABLE: '1' };
  const parameters = ['--headless', '--no-remote', '--profile', profile, url];
  const browser = spawn(process.env.FIREFOX_PATH ?? 'firefox-esr', parameters, { env, stdio: 'ignore' });
  const exit = once(browser, 'exit');
  test.after(() => browser.kill() && exit);
  assert.fail(`Firefox ended early: ${await exit}`);
}

/** WebKitGTK, which has Safari's JavaScript engine. It has SharedArrayBuffer only if a variable asks for it. */
export async function inWebKit(test, url, variables = { JSC_useSharedArrayBuffer: '1' }) {
  const driver = `http://127.0.0.1:${await freePort()}`;
  const env = { ...process.env, HOME: scratch(), ...variables };
  const command = ['--auto-servernum', 'WebKitWebDriver', `--port=${new URL(driver).port}`];
  const group = spawn('xvfb-run', command, { env, stdio: 'ignore', detached: true });
  const exit = once(group, 'exit');
  test.after(() => process.kill(-group.pid) && exit);
  const ended = exit.then((status) => assert.fail(`WebKit's driver ended early: ${status}`));

  async function post(path, body) {
    const response = await fetch(driver + path, { method: 'POST', body: JSON.stringify(body) });
    const { value } = await response.json();
    assert.ok(response.ok, value?.message);
    return value;
  }
  while (!(await Promise.race([ended, fetch(`${driver}/status`).catch(() => setTimeout(100))])));
  const { sessionId } = await post('/session', { capabilities: {} });
  await post(`/session/${sessionId}/url`, { url });
  await ended;
}

/** `open` is one of the three above, which settle only to report a failure. */
export async function visit(test, origin, open = inChromium) {
  let receive;
  const received = new Promise((resolve) => (receive = resolve));
  const address = await listen(test, async (request, response) => {
    const body = await json(request);
    response.writeHead(204, { 'access-control-allow-origin': '*' }).end();
    receive(body);
  });
  return Promise.race([received, open(test, `${origin}/?report=${address}`)]);
}
