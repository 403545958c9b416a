import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { serveFolder } from '../web/scripts/site.js';
import { compare } from './demo/compare.js';
import { forYou } from './demo/for-you.js';
import { describeDemo } from './demo/harness.js';
import { inside } from './demo/inside.js';
import { ownData } from './demo/own-data.js';

// The parts share one file so that they share one build and one browser.
describeDemo(() => {
  describe('For you', forYou);
  describe('Train and compare', compare);
  describe('See inside', inside);
  describe('Your own data', ownData);
});

test("the demo's server takes another port when its own is taken", async (t) => {
  const folder = fileURLToPath(new URL('../web', import.meta.url));
  const first = await serveFolder(folder);
  t.after(first.close);
  const second = await serveFolder(folder, Number(new URL(first.url).port));
  t.after(second.close);
  assert.notEqual(second.url, first.url);
  assert.match(await (await fetch(second.url)).text(), /<title>latentrec/);
});
