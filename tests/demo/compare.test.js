import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { mkdir, mkdtemp, readFile, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { algorithms, load, split, train } from 'latentrec';
import { readRatings } from 'latentrec/csv';
import {
  assertAccessible,
  button,
  describeDemo,
  doubleClick,
  downloadBy,
  eventually,
  fileOf,
  goTo,
  list,
  PHONE,
  rate,
  saysOf,
  titlesIn,
  visit,
} from './harness.js';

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

const curvesOf = (page) => page.getByRole('img', { name: 'Loss by epoch' }).getAttribute('aria-label');
const untilIdle = (page) => page.getByRole('button', { name: 'Train', disabled: false }).waitFor();

async function ready(t, options) {
  const page = await visit(t, '#compare', options);
  await untilRun(page, 2);
  await untilIdle(page);
  return page;
}

async function start(page, algorithm, options = {}) {
  await untilIdle(page);
  await option(page, 'Algorithm').selectOption(algorithm);
  for (const [name, value] of Object.entries(options)) await option(page, name).fill(String(value));
  await button(page, 'Train').click();
}

/** Does as the page says: runs its code in Node, in a new folder with the files that it links to and `others`. */
async function runShownCode(t, page, others = []) {
  const folder = await mkdtemp(join(tmpdir(), 'latentrec-snippet-'));
  t.after(() => rm(folder, { recursive: true }));
  await mkdir(join(folder, 'node_modules'));
  await symlink(join(import.meta.dirname, '../..'), join(folder, 'node_modules/latentrec'), 'junction');

  const panel = page.getByRole('region', { name: 'Code for run' });
  const files = [{ name: 'run.mjs', bytes: await panel.locator('pre').textContent() }, ...others];
  for (const link of await panel.getByRole('link').all()) files.push(await downloadBy(link));
  for (const { name, bytes } of files) await writeFile(join(folder, name), bytes);
  return (await promisify(execFile)(process.execPath, ['run.mjs'], { cwd: folder })).stdout;
}

async function assertCodeGivesFigures(t, page, number) {
  await page.getByRole('heading', { name: `Code for run ${number}` }).waitFor();
  const printed = await runShownCode(t, page);
  const figures = [/rmse: ([\d.]+)/, /ndcg: ([\d.]+)/].map((name) =>
    Number(name.exec(printed)[1]).toFixed(3),
  );
  assert.deepEqual((await cellsOf(page, number)).slice(0, 2), figures);
}

describeDemo('Train and compare', () => {
  test('the code of a run gives its figures in Node, with and without genres', async (t) => {
    const page = await ready(t);
    await start(page, 'biased-mf', { factors: 4, epochs: 5 });
    await assertCodeGivesFigures(t, page, 3);

    await option(page, 'Algorithm').selectOption('bayesian-mf');
    await page.getByLabel('each film’s genres').check();
    await start(page, 'bayesian-mf', { factors: 2, epochs: 3 });
    await assertCodeGivesFigures(t, page, 4);
    assert.match(await page.locator('pre').textContent(), /itemAttributes/);
  });

  test('the curves name their measures and mark the epoch that is kept', async (t) => {
    const page = await ready(t);
    const options = { factors: 20, epochs: 40, regularization: 0, learningRate: 0.02 };
    await start(page, 'biased-mf', options);
    await untilRun(page, 3);
    await untilIdle(page);
    const overfitted = await curvesOf(page);
    assert.match(overfitted, /Training RMSE goes from .*Validation RMSE goes from/);

    const { training } = split(
      await readRatings(await readFile(join(import.meta.dirname, '../../web/data/ratings.csv'))),
    );
    const epochs = [];
    await train(training, {
      algorithm: 'biased-mf',
      ...options,
      validation: 0.1,
      onProgress: (epoch) => epoch.validationLoss && epochs.push(epoch),
    });
    const [best] = epochs.toSorted((a, b) => a.validationLoss - b.validationLoss);
    assert.ok(best.epoch < epochs.at(-1).epoch);
    assert.match(overfitted, new RegExp(`Epoch ${best.epoch} is kept`));

    await start(page, 'svd', { factors: 2 });
    await untilRun(page, 4);
    assert.match(await curvesOf(page), /Training loss goes from .*Validation RMSE goes from/);

    await start(page, 'item-knn');
    await page.getByText('so it has no curve').waitFor();
  });

  test('each run has a file of its own, which can be loaded, run in Node and used', async (t) => {
    const page = await ready(t);
    const files = [];
    for (const factors of [3, 4]) {
      await start(page, 'biased-mf', { factors, epochs: 2 });
      await untilRun(page, factors);
    }
    for (const number of [3, 4]) {
      files.push(await downloadBy(page.getByRole('button', { name: `Download run ${number}` })));
      assert.equal((await load(files.at(-1).bytes)).options.factors, number);
    }
    assert.notEqual(files[0].name, files[1].name);

    const loader = page.getByLabel('Load a model');
    await loader.setInputFiles(fileOf('notes.txt', 'not a model'));
    await saysOf(page, 'alert', /^notes\.txt: .*model/);
    // The first thirty films have these ids too.
    const products = Array.from({ length: 30 }, (_, index) => ({ user: 'u1', item: index + 1 }));
    await loader.setInputFiles(
      fileOf('shop.bin', (await train(products, { algorithm: 'popular' })).save({ users: true })),
    );
    await saysOf(page, 'alert', /shop\.bin is a model of other items/);
    await assertAccessible(page);

    await loader.setInputFiles(fileOf('my "best".bin', files[0].bytes));
    await untilRun(page, 5);
    const printed = await runShownCode(t, page, [{ name: 'my "best".bin', bytes: files[0].bytes }]);
    assert.equal(printed.match(/item: /g).length, 10);

    await button(page, 'Use run 3').click();
    await page.getByRole('heading', { name: 'Code for run 3' }).waitFor();
    await button(page, 'Use run 5').click();
    await button(page, 'In use run 5').waitFor();
    await goTo(page, 'For you');
    await page.getByText('biased-mf, from my "best".bin').waitFor();
    assert.equal((await titlesIn(page, 'Recommendations')).length, 10);
  });

  test('a double click trains once, and runs outlive a reload until they are cleared', async (t) => {
    const page = await ready(t);
    await option(page, 'Algorithm').selectOption('biased-mf');
    await option(page, 'epochs').fill('2');
    await doubleClick(button(page, 'Train'), () => untilRun(page, 3).then(() => untilIdle(page)));
    await start(page, 'biased-mf');
    await untilIdle(page);
    const before = await rows(page).allTextContents();
    assert.equal(before.length, 3);

    await page.reload();
    await untilRun(page, 3);
    await untilIdle(page);
    assert.deepEqual(await rows(page).allTextContents(), before);
    await button(page, 'Use run 3').click();
    await button(page, 'In use run 3').waitFor();

    page.once('dialog', (dialog) => dialog.accept());
    await button(page, 'Clear runs').click();
    await button(page, 'In use the default model').waitFor();
    await eventually(async () => assert.equal(await rows(page).count(), 2));
  });

  test('on a phone the curves come into view, and a browser that stores nothing says so', async (t) => {
    const refuse = () => {
      IDBFactory.prototype.open = () => {
        throw new DOMException('Storage is blocked.', 'SecurityError');
      };
    };
    const page = await ready(t, { device: PHONE, prepare: (page) => page.addInitScript(refuse) });
    await saysOf(page, 'status', /a reload drops them/);
    await page.getByLabel('Validate on').uncheck();
    await start(page, 'biased-mf', { epochs: 1_000_000 });
    for (const part of [page.getByRole('img', { name: 'Loss by epoch' }), button(page, 'Cancel')]) {
      const { y, height } = await part.boundingBox();
      assert.ok(y >= 0 && y + height <= PHONE.viewport.height, `${part} is at ${y}`);
    }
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
    await page.getByRole('img', { name: 'Training RMSE goes from' }).waitFor();
    await button(page, 'Cancel').click();
    await page.getByRole('progressbar').waitFor({ state: 'detached' });
    assert.equal(await page.getByRole('alert').count(), 0);

    await start(page, 'biased-mf', { epochs: 5, learningRate: 1e20 });
    await saysOf(page, 'alert', /learningRate/);
    assert.equal(await rows(page).count(), 2);
  });

  test('one button runs every algorithm, and each can power the first screen, with reasons only if it is personal', async (t) => {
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

    const givesReasons = { auto: true, 'implicit-als': true, baseline: false, popular: false };
    for (const [index, name] of ran.entries()) {
      await button(page, `Use run ${index + 1}`).click();
      await goTo(page, 'For you');
      await page.getByText(`${name}, from run ${index + 1}`).waitFor();
      if (index === 0) await rate(page, 'Toy Story', 5);
      const hasReasons = /Because you/.test(await list(page, 'Recommendations').textContent());
      if (name in givesReasons) assert.equal(hasReasons, givesReasons[name], name);
      assert.equal((await titlesIn(page, 'Recommendations')).length, 10, name);
      await page.goBack();
    }
  });
});
