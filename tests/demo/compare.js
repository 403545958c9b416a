import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { test } from 'node:test';
import * as latentrec from 'latentrec';
import { readRatings } from 'latentrec/csv';
import { assertAccessible, button, fileOf, goTo, saysOf, titlesIn, visit } from './harness.js';

const { algorithms, load, train } = latentrec;

const rows = (page) => page.locator('.runs tbody tr');
const cellsOf = (page, number) =>
  rows(page)
    .nth(number - 1)
    .getByRole('cell')
    .allTextContents();
const untilRun = (page, number) =>
  rows(page)
    .nth(number - 1)
    .waitFor();
const option = (page, name) => page.getByLabel(name, { exact: true });

async function ready(t) {
  const page = await visit(t, '#compare');
  await untilRun(page, 2);
  return page;
}

async function start(page, algorithm, options) {
  await option(page, 'Algorithm').selectOption(algorithm);
  for (const [name, value] of Object.entries(options)) await option(page, name).fill(String(value));
  await button(page, 'Train').click();
}

/** Runs the code that the page shows, with its imports and its file supplied. Returns what it prints. */
async function runShownCode(code) {
  let printed;
  const scope = {
    ...latentrec,
    readRatings,
    fetch: async (path) => new Response(await readFile(new URL(`../../web/${path}`, import.meta.url))),
    console: { log: (value) => (printed = value) },
  };
  const body = `return (async () => {${code.replace(/^import .*$/gm, '')}})()`;
  await new Function(...Object.keys(scope), body)(...Object.values(scope));
  return printed;
}

export function compare() {
  test('a run has curves, figures that its code reproduces, and a model to download, load and use', async (t) => {
    const page = await ready(t);
    await start(page, 'biased-mf', { factors: 4, epochs: 5 });
    await untilRun(page, 3);
    const curves = await page.getByRole('img', { name: 'Loss by epoch' }).getAttribute('aria-label');
    assert.match(curves, /Training loss goes from .*Validation loss goes from/);
    const { rmse, ndcg } = await runShownCode(await page.locator('pre').textContent());
    assert.deepEqual((await cellsOf(page, 3)).slice(0, 2), [rmse.toFixed(3), ndcg.toFixed(3)]);

    const downloading = page.waitForEvent('download');
    await page.getByRole('button', { name: 'Download model' }).click();
    const bytes = await readFile(await (await downloading).path());
    assert.equal((await load(bytes)).options.factors, 4);

    const loader = page.getByLabel('Load a model');
    await loader.setInputFiles(fileOf('notes.txt', 'not a model'));
    await saysOf(page, 'alert', /model/);
    const stranger = await train([{ user: 'u1', item: 'soup' }], { algorithm: 'popular' });
    await loader.setInputFiles(fileOf('menu.latentrec', stranger.save({ users: false })));
    await saysOf(page, 'alert', /none of these films/);
    await assertAccessible(page);

    await loader.setInputFiles(fileOf('mine.latentrec', bytes));
    await button(page, 'Use run 4').click();
    await button(page, 'In use run 4').waitFor();
    await goTo(page, 'For you');
    await page.getByText('biased-mf, from mine.latentrec').waitFor();
    assert.equal((await titlesIn(page, 'Recommendations')).length, 10);
  });

  test('the form follows the table, and a cancelled or failed run loses nothing', async (t) => {
    const page = await ready(t);
    assert.deepEqual(
      await option(page, 'Algorithm').locator('option').allTextContents(),
      Object.keys(algorithms),
    );
    await option(page, 'Algorithm').selectOption('mf');
    assert.equal(await option(page, 'learningRate').getAttribute('placeholder'), 'auto');
    await option(page, 'solver').selectOption('als');
    assert.equal(await option(page, 'learningRate').count(), 0);

    await page.getByLabel('Validate on').uncheck();
    await start(page, 'biased-mf', { epochs: 1_000_000 });
    await page.getByRole('img', { name: 'Training loss goes from' }).waitFor();
    await button(page, 'Cancel').click();
    await page.getByRole('progressbar').waitFor({ state: 'detached' });
    assert.equal(await page.getByRole('alert').count(), 0);

    await start(page, 'biased-mf', { epochs: 5, learningRate: 1e20 });
    await saysOf(page, 'alert', /learningRate/);
    assert.equal(await rows(page).count(), 2);
  });

  test('one button runs every algorithm, and each can power the first screen', async (t) => {
    const page = await ready(t);
    const names = Object.keys(algorithms);
    await button(page, 'Run them all').click();
    for (let number = 1; number <= names.length; number++) {
      await untilRun(page, number);
      assert.match(
        (await cellsOf(page, number)).slice(0, 3).join(' '),
        /^(\d\.\d{3}|–) 0\.\d{3} [\d.]+\sm?s$/,
      );
    }
    const headings = await rows(page).locator('.title').allTextContents();
    const ran = headings.map((text) => text.split(' ')[1]);
    assert.deepEqual(ran.toSorted(), names.toSorted());

    for (const [index, name] of ran.entries()) {
      await button(page, `Use run ${index + 1}`).click();
      await goTo(page, 'For you');
      await page.getByText(`${name}, from run ${index + 1}`).waitFor();
      if (index === 0) await button(page, '5 stars').first().click();
      assert.equal((await titlesIn(page, 'Recommendations')).length, 10, name);
      await page.goBack();
    }
  });
}
