// Installs the hosts and the packed tarball in a folder outside the checkout, and runs app/ in each host.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { cpSync, writeFileSync } from 'node:fs';
import { request as forward } from 'node:http';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { test as untimed } from 'node:test';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import * as single from '../../dist/index.js';
import * as csv from '../../dist/csv.js';
import * as serving from '../../dist/serve.js';
import { environment } from '../../scripts/toolchain.js';
import { install, pack, run, scratch } from '../package/consumer.js';
import { trainAll, VISITOR } from './app/scenario.js';
import { inChromium, inFirefox, inWebKit, listen, serve, visit } from './browsers.js';

const ISOLATED = {
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-embedder-policy': 'require-corp',
};
const POLICY = "script-src 'self' 'wasm-unsafe-eval'";

Object.assign(process.env, {
  NEXT_TELEMETRY_DISABLED: '1',
  DENO_NO_UPDATE_CHECK: '1',
  DO_NOT_TRACK: '1',
  NO_COLOR: '1',
});

/** A page that never reports is a failure, not a hang. */
const test = (name, body) => untimed(name, { timeout: 600_000 }, body);

const app = scratch();
cpSync(join(import.meta.dirname, 'app'), app, { recursive: true });
for (const name of ['package.json', 'package-lock.json'])
  cpSync(join(import.meta.dirname, name), join(app, name));
run(app, ['npm', 'ci', '--include=dev', '--no-audit', '--no-fund', '--prefer-offline']);
install(app, pack().tarball);

const tool = (name) => join(app, 'node_modules', '.bin', name);
const imported = (name) => import(pathToFileURL(createRequire(join(app, 'package.json')).resolve(name)));

const expected = await trainAll(single, { csv, serve: serving });
assert.match(expected.failure, /^RangeError: Training diverged/);
const both = { single: expected, threads: expected };

function assertRefusesThreads({ single, threads }) {
  assert.deepEqual(single, expected);
  assert.match(threads, /not cross-origin isolated.*Cross-Origin-Opener-Policy.*import from 'latentrec'/);
}

async function assertBothEngines(test, origin, open) {
  assert.deepEqual(await visit(test, origin, open), { page: both, elsewhere: both });
}

for (const [host, command] of Object.entries({
  'this Node': () => [process.execPath],
  'Node 26': () => [join(environment('node'), 'bin', 'node')],
  Deno: () => [tool('deno'), 'run', '--allow-read'],
  Bun: () => [tool('bun')],
})) {
  test(host, () => assert.deepEqual(JSON.parse(run(app, [...command(), 'command.js'])), both));
}

for (const [format, name] of Object.entries({ esm: 'bundled.mjs', cjs: 'bundled.cjs' })) {
  test(`esbuild for Node, as ${format}: threads do not run the program again`, () => {
    run(app, [
      tool('esbuild'),
      'command.js',
      '--bundle',
      '--platform=node',
      `--format=${format}`,
      `--outfile=out/${name}`,
    ]);
    assert.deepEqual(JSON.parse(run(app, [process.execPath, `out/${name}`])), both);
  });
}

const plain = (test, headers) => serve(test, app, { headers, script: '/plain.js' });

for (const [browser, open] of Object.entries({
  Chromium: inChromium,
  Firefox: inFirefox,
  WebKit: inWebKit,
})) {
  test(`${browser}: a plain module and its Web Worker, under a strict CSP and not isolated`, async (test) => {
    const { page, elsewhere } = await visit(
      test,
      await plain(test, { 'content-security-policy': POLICY }),
      open,
    );
    [page, elsewhere].forEach(assertRefusesThreads);
  });

  test(`${browser}: the same with threads, isolated`, async (test) => {
    const headers = { ...ISOLATED, 'content-security-policy': `${POLICY}; worker-src 'self' blob:` };
    await assertBothEngines(test, await plain(test, headers), open);
  });
}

test('WebKit: isolated, but without SharedArrayBuffer', async (test) => {
  const { page } = await visit(test, await plain(test, ISOLATED), (test, url) => inWebKit(test, url, {}));
  assert.deepEqual(page.single, expected);
  assert.match(page.threads, /this host has no SharedArrayBuffer.*import from 'latentrec'/);
});

for (const [policies, outcome] of [
  ['', /^started$/],
  ['trusted-types latentrec', /^started$/],
  ['trusted-types other', /Threads are unavailable.*trusted-types must allow latentrec/],
]) {
  test(`Chromium: threads under Trusted Types, with ${policies || 'any policy'}`, async (test) => {
    const headers = {
      ...ISOLATED,
      'content-security-policy': `require-trusted-types-for 'script'; ${policies}`,
    };
    const origin = await serve(test, app, { headers, script: '/start-threads.js' });
    const { page } = await visit(test, origin, (test, url) => inChromium(test, url, /Trusted/));
    assert.match(page, outcome);
  });
}

test('Vite, dev server', async (test) => {
  const { createServer } = await imported('vite');
  const server = await createServer({
    root: app,
    logLevel: 'error',
    server: { host: '127.0.0.1', port: 0, headers: ISOLATED },
  });
  test.after(() => server.close());
  // Vite sets this in our process, and the later builds would inherit it.
  test.after(() => delete process.env.NODE_ENV);
  await server.listen();
  await assertBothEngines(test, new URL(server.resolvedUrls.local[0]).origin);
});

test('Vite, build', async (test) => {
  run(app, [tool('vite'), 'build', '--outDir', 'out/vite']);
  await assertBothEngines(test, await serve(test, join(app, 'out/vite'), { headers: ISOLATED }));
});

test('webpack', async (test) => {
  const { default: webpack } = await imported('webpack');
  const path = join(app, 'out/webpack');
  const stats = await promisify(webpack)({
    mode: 'production',
    context: app,
    entry: './main.js',
    output: { path, publicPath: '/' },
  });
  const { errors, warnings } = stats.toJson();
  assert.deepEqual(
    [...errors, ...warnings.filter(({ message }) => !/size limit|performance recommendations/.test(message))],
    [],
  );
  await assertBothEngines(test, await serve(test, path, { headers: ISOLATED, script: '/main.js' }));
});

test('esbuild', async (test) => {
  run(app, [
    tool('esbuild'),
    'main.js',
    'worker.js',
    '--bundle',
    '--minify',
    '--format=esm',
    '--outdir=out/esbuild',
  ]);
  await assertBothEngines(
    test,
    await serve(test, join(app, 'out/esbuild'), { headers: ISOLATED, script: '/main.js' }),
  );
});

test('Next.js, client and server', async (test) => {
  run(app, [tool('next'), 'build']);
  const server = spawn(tool('next'), ['start', '--hostname', '127.0.0.1', '--port', '0'], {
    cwd: app,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  test.after(() => server.kill());
  let origin;
  for await (const line of createInterface(server.stdout)) if ((origin = /http:\S+/.exec(line)?.[0])) break;
  // A proxy adds the headers, so that Next.js needs no configuration.
  const isolated = await listen(test, (request, response) => {
    const reply = (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, { ...answer.headers, ...ISOLATED }));
    if (request.url === '/favicon.ico') response.end();
    else forward(origin + request.url, reply).end();
  });
  await assertBothEngines(test, isolated);
});

test('workerd, on three compatibility dates', async () => {
  const model = await single.train({ ann: { i1: 5, i3: 4 }, bob: { i2: 2, i4: 5 } });
  writeFileSync(join(app, 'shipped.model'), model.save({ users: false, minUsers: 1 }));
  // As Wrangler bundles a Worker.
  const settings = ['--conditions=workerd,worker,browser', '--loader:.wasm=copy', '--asset-names=[name]'];
  run(app, [tool('esbuild'), 'workerd.js', '--bundle', '--format=esm', ...settings, '--outdir=out/workerd']);
  const output = run(app, [tool('workerd'), 'test', 'workerd.capnp']);
  const result = {
    shipped: model.recommend(VISITOR),
    single: expected,
    withFrozenClock: 'TimeoutError',
    afterDropping: 'loaded',
  };
  assert.deepEqual(
    output
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
    [result, result, result],
  );
});
