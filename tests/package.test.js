import assert from 'node:assert/strict';
import { copyFileSync, cpSync, existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { buildSync } from 'esbuild';
import { quickEngines } from '../scripts/engines.js';
import { install, pack, root, run, scratch } from './package/consumer.js';
import { assertBelow } from './support/assertions.js';

const { tarball, names } = pack();
const tool = (name) => join(root, 'node_modules', '.bin', name);

/** Variables under which there is Node, npm, Git and what Git's own scripts call, and nothing that compiles. */
function withoutCompiler() {
  const folder = scratch();
  for (const name of ['node', 'npm', 'git', 'sh', 'sed', 'basename', 'uname']) {
    const places = process.env.PATH.split(delimiter).map((place) => join(place, name));
    symlinkSync(places.find(existsSync), join(folder, name));
  }
  return { PATH: folder, LATENTREC_TOOLCHAIN: folder };
}

/** The working tree as a repository, so that changes are tested before they are committed. */
function snapshot() {
  const folder = scratch();
  const filter = (path) =>
    path === root || !['.git', 'node_modules', 'build', 'dist'].includes(basename(path));
  cpSync(root, folder, { recursive: true, filter });
  const git = [
    'git',
    '-c',
    'user.name=Test',
    '-c',
    'user.email=test@example.com',
    '-c',
    'commit.gpgsign=false',
  ];
  for (const step of [['init'], ['add', '.'], ['commit', '--message', 'Snapshot']])
    run(folder, [...git, ...step]);
  return `git+${pathToFileURL(folder)}`;
}

for (const [origin, source] of Object.entries({ 'the tarball': () => tarball, 'a git URL': snapshot })) {
  test(`installed from ${origin} with no compiler, the README's first example prints what it says`, () => {
    const [folder, variables] = [scratch(), withoutCompiler()];
    install(folder, source(), variables);
    const [, example] = /```js\n([^]*?)```/.exec(readFileSync(join(root, 'README.md'), 'utf8'));
    writeFileSync(join(folder, 'example.mjs'), example);
    const promised = Array.from(
      example.matchAll(/^console\.log\(.*\); \/\/ (.*\n)/gm),
      ([, line]) => line,
    ).join('');
    assert.ok(promised, 'the example does not say what it prints');
    assert.equal(run(folder, ['node', 'example.mjs'], variables), promised);
  });
}

test('installed, the command trains a model', () => {
  const folder = scratch();
  install(folder, tarball);
  const log = join(root, 'web/data/ratings.csv');
  const command = ['npx', '--no-install', 'latentrec'];
  run(folder, [...command, 'train', log, '--algorithm', 'popular', '--skip-check', '--out', 'm.bin']);
  assert.match(run(folder, [...command, 'inspect', 'm.bin']), /^users +none$/m);
});

test('the tarball holds the build and its notices, and no data', () => {
  const others = names.filter((name) => !/^dist\/.*\.(js|d\.ts|wasm)$/.test(name));
  assert.deepEqual(others.sort(), ['LICENSE', 'NOTICE', 'README.md', 'package.json']);
});

for (const [entry, kilobytes] of Object.entries({ latentrec: 300, 'latentrec/serve': 80 })) {
  const skip = quickEngines().length > 0 && 'a quick build is not optimized for size';
  test(`${entry}, bundled and gzipped, is under ${kilobytes} KB`, { skip }, (test) => {
    const { outputFiles } = buildSync({
      stdin: { contents: `export * from '${entry}';`, resolveDir: root },
      bundle: true,
      minify: true,
      format: 'esm',
      write: false,
    });
    const { length } = gzipSync(outputFiles[0].contents);
    test.diagnostic(`${length} bytes`);
    assertBelow(length, 1000 * kilobytes, 'bytes');
  });
}

test('publint finds nothing', () => {
  run(root, [tool('publint'), 'run', tarball, '--strict']);
});

test('arethetypeswrong finds nothing', () => {
  run(root, [tool('attw'), tarball, '--profile', 'esm-only', '--no-definitely-typed']);
});

for (const [module, lib] of [
  ['nodenext', 'es2022'],
  ['preserve', 'es2022,dom'],
]) {
  test(`types hold for a consumer with module ${module} and lib ${lib}`, () => {
    const folder = scratch();
    install(folder, tarball);
    copyFileSync(join(import.meta.dirname, 'package', 'types.mts'), join(folder, 'types.mts'));
    const nodeTypes = lib.includes('dom')
      ? []
      : ['--types', 'node', '--typeRoots', join(root, 'node_modules', '@types')];
    run(folder, [
      tool('tsc'),
      '--strict',
      '--noEmit',
      '--target',
      'es2022',
      '--module',
      module,
      '--lib',
      lib,
      ...nodeTypes,
      'types.mts',
    ]);
  });
}
