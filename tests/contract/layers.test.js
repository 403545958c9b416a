// Includes and imports go one way, as docs/architecture.md lists the layers.

import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { test } from 'node:test';

const ROOT = join(import.meta.dirname, '..', '..');
const LAYERS = ['runtime', 'engine', 'data', 'linalg', 'model', 'serve', 'change', 'eval', 'train'];

const layerOf = (path) => LAYERS.indexOf(path.split(sep)[0]);

/** Each file of a layer in `folder`, with each file that it uses. */
function usesIn(folder, pattern, resolve) {
  return readdirSync(join(ROOT, folder), { recursive: true })
    .filter((path) => layerOf(path) >= 0 && /\.([ch]pp|ts)$/.test(path))
    .flatMap((path) =>
      [...readFileSync(join(ROOT, folder, path), 'utf8').matchAll(pattern)].map(([, used]) => [
        path,
        resolve(path, used),
      ]),
    );
}

for (const [name, uses] of [
  ['core', usesIn('src', /^#include "(.+)"/gm, (_, used) => join(used))],
  [
    'wrapper',
    usesIn('bindings/js', /from '(\..+)'/g, (path, used) => relative('.', join(dirname(path), used))),
  ],
]) {
  test(`no layer of the ${name} uses a later one`, () => {
    assert.ok(uses.some(([user, used]) => layerOf(used) >= 0 && layerOf(used) < layerOf(user)));
    assert.deepEqual(
      uses.filter(([user, used]) => layerOf(used) > layerOf(user)),
      [],
    );
  });
}
