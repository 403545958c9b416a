import assert from 'node:assert/strict';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, before, describe } from 'node:test';
import axe from 'axe-core';
import { chromium } from 'playwright-core';
import { findChromium } from '../../scripts/browser.js';
import { buildSite, serveFolder } from '../../web/scripts/site.js';

const executablePath = findChromium();
const missing = 'Chromium was not found: install it or set CHROMIUM_PATH';
const FOLDER = 'any/folder/';
const PATIENCE = 120_000;

export const PHONE = { viewport: { width: 375, height: 667 }, isMobile: true, hasTouch: true };

let browser, site;

/** Runs `tests` against a fresh build, served from a subfolder. Without a browser it skips them, except in CI. */
export function describeDemo(name, tests) {
  describe(`the demo: ${name}`, { skip: !executablePath && process.env.CI !== 'true' && missing }, () => {
    let root, server;
    before(async () => {
      assert.ok(executablePath, missing);
      root = await mkdtemp(join(tmpdir(), 'latentrec-demo-'));
      await buildSite(join(root, FOLDER));
      server = await serveFolder(root);
      site = server.url + FOLDER;
      browser = await chromium.launch({ executablePath });
    });
    after(async () => {
      await browser?.close();
      await server?.close();
      if (root) await rm(root, { recursive: true });
    });
    tests();
  });
}

/**
 * Opens the page as a new visitor. Closing it fails the test if the page threw, or asked for anything outside its folder.
 * `prepare` gets the page before it loads, and `device` is a context's options such as `PHONE`.
 */
export async function visit(t, hash = '', { prepare, device } = {}) {
  const context = await browser.newContext({ reducedMotion: 'reduce', ...device });
  context.setDefaultTimeout(PATIENCE);
  const page = await context.newPage();
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.stack));
  context.on('request', (request) => request.url().startsWith(site) || faults.push(request.url()));
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  await prepare?.(page);
  await page.goto(site + hash);
  return page;
}

/** Retries `check` until its assertions hold, and throws the last failure if they never do. */
export async function eventually(check) {
  for (const deadline = Date.now() + PATIENCE; ;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
  }
}

export const button = (scope, name) => scope.getByRole('button', { name, exact: true });
export const list = (page, name) => page.getByRole('list', { name, exact: true });
export const titlesIn = (page, name) => list(page, name).locator('.title').allTextContents();
export const goTo = (page, part) => page.getByRole('link', { name: part }).click();
export const untilTrained = (page) => page.getByText('trained in this tab').waitFor();
export const fileOf = (name, content) => ({ name, mimeType: 'text/plain', buffer: Buffer.from(content) });

export const saysOf = (page, role, pattern) =>
  eventually(async () => assert.match((await page.getByRole(role).allTextContents()).join('\n'), pattern));

export const focusedText = (page) => page.evaluate(() => document.activeElement.textContent);

/** Clicks twice in one place, as a person does: the page has time to change between the two. */
export async function doubleClick(target, between) {
  await target.hover();
  const { mouse } = target.page();
  for (const clickCount of [1, 2]) {
    await mouse.down({ clickCount });
    await mouse.up({ clickCount });
    if (clickCount === 1) await between();
  }
}

/** Presses `control`, and returns the name and bytes of the file that it downloads. */
export async function downloadBy(control) {
  const [download] = await Promise.all([control.page().waitForEvent('download'), control.click()]);
  return { name: download.suggestedFilename(), bytes: await readFile(await download.path()) };
}

/** Searches for a film and gives it `stars`. */
export async function rate(page, title, stars) {
  await page.getByLabel('Search by title').fill(title);
  const rating = list(page, 'Search results').getByRole('toolbar', { name: `Rate ${title}`, exact: true });
  await rating
    .first()
    .getByRole('button', { name: `${stars} star` })
    .click();
}

/** Checks the page as it stands with axe-core: light at desktop width, then dark at a small phone's. */
export async function assertAccessible(page) {
  await page.evaluate(axe.source);
  const viewport = page.viewportSize();
  for (const [colorScheme, width] of [
    ['light', viewport.width],
    ['dark', 340],
  ]) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: viewport.height });
    await page.waitForFunction(
      (scheme) => document.documentElement.style.colorScheme === scheme,
      colorScheme,
    );
    await eventually(async () =>
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width),
    );
    const { violations } = await page.evaluate(() => globalThis.axe.run({ resultTypes: ['violations'] }));
    const found = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
    assert.deepEqual(found, [], colorScheme);
  }
  await page.setViewportSize(viewport);
}
