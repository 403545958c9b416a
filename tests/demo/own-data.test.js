import assert from 'node:assert/strict';
import { test } from 'node:test';
import { load } from 'latentrec';
import {
  assertAccessible,
  button,
  describeDemo,
  downloadBy,
  eventually,
  fileOf,
  list,
  saysOf,
  titlesIn,
  visit,
} from './harness.js';

const LIST = 'This user’s list';
const MARKUP = '<img src=x onerror=alert(1)>';
const SHOP = fileOf(
  'shop.csv',
  'Customer;Product;Stars\nu1;a;5\nu1;b;4,5\nu2;a;4\nu2;<b>c</b>;5\nu3;b;2\nu3;d;4',
);
const NAMES = fileOf('names.csv', `title,id\n${MARKUP},d\nApples,a`);
const PLAYS = fileOf('plays.csv', 'user,item\nx,a\nx,d\ny,a\nz,d\nz,e');

/** A log in which each of `users` people has five of 40 items. */
const logOf = (users) =>
  `user,item\n${Array.from({ length: 5 * users }, (_, row) => `u${Math.floor(row / 5)},i${(Math.floor(row / 5) + 3 * (row % 5)) % 40}`).join('\n')}`;

/** The films are held back, so that their model takes neither time nor memory. */
const open = (t, script = () => {}) =>
  visit(t, '#your-data', {
    prepare: (page) =>
      Promise.all([page.addInitScript(script), page.route('**/ratings.csv', (route) => route.abort())]),
  });
const howItWasRead = (page) => page.getByRole('region', { name: 'how it was read' }).textContent();
const readAs = (page, pattern) => eventually(async () => assert.match(await howItWasRead(page), pattern));
const offer = (page, kind, files) => page.getByLabel(`Choose a ${kind}`).setInputFiles(files);
const sortedList = async (page) => (await titlesIn(page, LIST)).sort();

/** Opens the options of a file that was `read` or `not read`, makes the `choices` and reads it again. */
async function readAgain(page, name, state, choices) {
  const card = page.getByRole('group', { name: `${name} was ${state}` });
  await card.locator('details').evaluate((details) => (details.open = true));
  for (const [label, choice] of Object.entries(choices)) await card.getByLabel(label).selectOption(choice);
  await button(card, `Read ${name} again`).click();
}

async function drop(target, ...files) {
  const dataTransfer = await target.evaluateHandle(
    (_, texts) => {
      const transfer = new DataTransfer();
      for (const [name, text] of texts) transfer.items.add(new File([text], name));
      return transfer;
    },
    files.map(({ name, buffer }) => [name, String(buffer)]),
  );
  await target.dispatchEvent('drop', { dataTransfer });
}

async function trainOn(page, algorithm = 'auto') {
  await page.getByLabel('Algorithm').selectOption(algorithm);
  await button(page, 'Train').click();
  await page.getByText(`${algorithm}, trained on`).waitFor();
}

/** Keeps the engine's memory in `heap`, and stops garbage collection from freeing any model. */
function watchHeap() {
  globalThis.FinalizationRegistry.prototype.register = () => {};
  const { instantiate } = WebAssembly;
  WebAssembly.instantiate = async (...parts) => {
    const result = await instantiate(...parts);
    const { exports } = result.instance ?? result;
    globalThis.heap ??= Object.values(exports).find((each) => each instanceof WebAssembly.Memory);
    return result;
  };
}

describeDemo('Your own data', () => {
  test('dropped files give each user a list, as text, and a bad file loses nothing', async (t) => {
    const page = await open(t);
    await drop(page.getByText('optional: each item'), NAMES);
    await drop(page.getByText('or drop it here'), SHOP);
    await readAs(
      page,
      /6 rows, 3 users, 4 items.*semicolons.*user from “Customer”.*rating from “Stars”.*2 items, 2 of them/s,
    );
    await trainOn(page);
    assert.deepEqual(await sortedList(page), ['<b>c</b>', MARKUP]);
    assert.equal(await page.locator('main img').count(), 0);

    await page.getByLabel('User', { exact: true }).fill('u4');
    await saysOf(page, 'status', /No user has that id/);
    await page.getByLabel('User', { exact: true }).fill('u3');
    const before = [await howItWasRead(page), await sortedList(page)];
    assert.deepEqual(before[1], ['<b>c</b>', 'Apples']);

    await offer(page, 'ratings', fileOf('bad.csv', 'user,item,rating\nu1,a,5\nu1,b,great'));
    await saysOf(page, 'alert', /bad\.csv: line 3.*great/is);
    await offer(
      page,
      'catalogue',
      fileOf('logo.png', Buffer.from('89504e470d0a1a0a0000000d49484452002c01ff', 'hex')),
    );
    await saysOf(page, 'alert', /logo\.png: .*not UTF-8/);
    assert.deepEqual([await howItWasRead(page), await sortedList(page)], before);
    await assertAccessible(page);

    await readAgain(page, 'shop.csv', 'read', { 'Read “Stars” as': '' });
    await eventually(async () => assert.doesNotMatch(await howItWasRead(page), /rating from/));
    await page.getByLabel('Algorithm').selectOption('funk');
    await button(page, 'Train').click();
    await saysOf(page, 'alert', /needs ratings/);
  });

  test('the film files can be tried, and train with their genres and titles', async (t) => {
    const page = await visit(t, '#your-data');
    await button(page, 'Try the film files').click();
    await readAs(page, /100,004 rows.*9,066 items, 9,066 of them.*attributes from “genres”/s);
    await trainOn(page);
    assert.match(await list(page, LIST).textContent(), /Because of “.*similar taste/);
  });

  test('a catalogue keeps its quotes and accents, and its columns can be corrected', async (t) => {
    const page = await open(t);
    await offer(page, 'catalogue', fileOf('artists.dat', 'id\tname\n1\t"Weird Al\n2\tBlondie\n3\tPrince\n'));
    await readAs(page, /3 items.*"Weird Al.*Blondie.*Prince/s);

    const products = 'product_id,brand_name,product_name\na,Acme,Café mug\nb,Acme,Tent\n';
    await offer(page, 'catalogue', fileOf('products.csv', Buffer.from(products, 'latin1')));
    await saysOf(page, 'alert', /products\.csv: .*Choose its encoding below/);
    await readAgain(page, 'products.csv', 'not read', { Encoding: 'Latin-1' });
    await readAs(page, /replaced artists\.dat.*title from “product_name”.*aCafé mugAcme/s);

    await readAgain(page, 'products.csv', 'read', { 'Read “brand_name” as': 'title' });
    await readAs(page, /title from “brand_name”.*aAcmeCafé mug/s);
  });

  test('neither options nor titles pass from one file to the next', async (t) => {
    const page = await open(t);
    await offer(page, 'ratings', [SHOP, NAMES]);
    await readAs(page, /shop\.csv.*names\.csv/s);
    await readAgain(page, 'shop.csv', 'read', { 'Read “Product” as': 'user' });
    await readAs(page, /4 users, 3 items/);
    await trainOn(page, 'popular');

    await offer(page, 'ratings', PLAYS);
    await readAs(page, /It replaced shop\.csv.*user from “user”.*not in use/s);
    assert.equal(await list(page, LIST).count(), 0);
    await trainOn(page, 'popular');
    await page.getByLabel('User', { exact: true }).fill('z');
    assert.deepEqual(await sortedList(page), ['a']);
    await button(page, 'Use it with plays.csv').click();
    assert.deepEqual(await sortedList(page), ['Apples']);
  });

  test('two files are told apart, and a catalogue in the wrong place replaces nothing', async (t) => {
    const page = await open(t);
    const long = fileOf('long.csv', `id,title\na,${'A long title '.repeat(20)}\nb,Bread`);
    await drop(page.getByRole('heading', { level: 1 }), long, SHOP);
    await readAs(page, /shop\.csv: 6 rows.*long\.csv: 2 items/s);
    assert.equal(await page.getByRole('alert').count(), 0);

    await drop(page.getByText('or drop it here'), fileOf('bare.csv', 'a,Apples\nb,Bread\nd,Dates'));
    await saysOf(page, 'alert', /bare\.csv: .*catalogue/);
    assert.match(await howItWasRead(page), /shop\.csv: 6 rows/);
    await button(page, 'Read it as the catalogue').click();
    await readAs(page, /shop\.csv: 6 rows.*bare\.csv: 3 items/s);

    await offer(page, 'ratings', [SHOP, NAMES, PLAYS]);
    await saysOf(page, 'alert', /3 files/);
  });

  test('a refusal offers its fixes as controls, and shows no code', async (t) => {
    const page = await open(t);
    await page.getByLabel('Or paste ratings').fill('user,item,points\nu1,a,3\nu2,b,1');
    await button(page, 'Read the text').click();
    await saysOf(page, 'alert', /^Pasted text: [^{}]*points[^{}]*$/);
    await button(page, 'Read “points” as the weight').click();
    await readAs(page, /weight from “points”/);

    await offer(page, 'ratings', fileOf('gaps.csv', 'user,item,rating\nu1,a,5\nu1,b,great\nu1,c,2\nu2,a,3'));
    await button(page, 'Skip the faulty rows').click();
    await readAs(page, /gaps\.csv: 3 rows.*Skipped 1 row: invalid rating in 1, from line 3/s);

    await offer(page, 'ratings', fileOf('lunch.csv', 'Badge,Dish,Stars\nb1,soup,4\nb1,pie,2\nb2,soup,5'));
    await readAgain(page, 'lunch.csv', 'not read', { 'Read “Badge” as': 'user', 'Read “Dish” as': 'item' });
    await readAs(page, /3 rows.*user from “Badge”.*item from “Dish”.*rating from “Stars”/s);

    await offer(page, 'ratings', fileOf('grid.csv', ',a,b\nu1,5,\nu2,2,4'));
    await readAs(page, /3 rows, 2 users, 2 items, as a grid/);
  });

  test('a large paste replaces the text in the box, and a long reading can be stopped', async (t) => {
    const page = await open(t);
    const box = page.getByLabel('Or paste ratings');
    await box.fill('user,item\nold,a');
    await box.evaluate((area, text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData('text', text);
      area.dispatchEvent(new ClipboardEvent('paste', { clipboardData, cancelable: true }));
    }, logOf(4000));
    await readAs(page, /20,000 rows/);
    assert.equal(await box.inputValue(), '');
    await button(page, 'Read the text').click({ force: true });

    // The page presses the button itself at the first sign of progress, so that no machine is too fast or slow.
    await page.evaluate(() => {
      new MutationObserver(() => {
        const value = document.querySelector('.reading progress')?.value;
        if (value > 0 && value < 1) document.querySelector('.reading button').click();
      }).observe(document.body, { attributes: true, subtree: true });
    });
    await offer(page, 'ratings', fileOf('large.csv', logOf(600_000)));
    await page.getByRole('progressbar', { name: 'Reading large.csv' }).waitFor({ state: 'detached' });
    await trainOn(page, 'popular');
    assert.match(await howItWasRead(page), /Pasted text: 20,000 rows/);
    assert.equal(await page.getByRole('alert').count(), 0);
    await page.getByLabel('User', { exact: true }).fill('u4000');
    await saysOf(page, 'status', /No user has that id/);
  });

  test('the model can be downloaded, with its users or without', async (t) => {
    const page = await open(t);
    await offer(page, 'ratings', fileOf('log.csv', logOf(200)));
    await readAs(page, /1,000 rows/);
    await trainOn(page);
    const published = await downloadBy(button(page, 'Download to publish'));
    const whole = await downloadBy(button(page, 'Download with its users'));
    assert.deepEqual([published.name, whole.name], ['log-auto.bin', 'log-auto-private.bin']);
    assert.equal((await load(published.bytes)).users.length, 0);
    const lists = (await load(whole.bytes)).recommend('u0').map(({ item }) => item);
    assert.deepEqual(lists, await titlesIn(page, LIST));

    await offer(page, 'ratings', SHOP);
    await readAs(page, /6 rows/);
    await trainOn(page);
    await button(page, 'Download to publish').click();
    await saysOf(page, 'alert', /fewer than 5 users.*tick the box above/);
    await page.getByLabel('made up or public').check();
    assert.equal((await load((await downloadBy(button(page, 'Download to publish'))).bytes)).items.length, 4);
  });

  test('a model that is replaced gives its memory back', async (t) => {
    const page = await open(t, watchHeap);
    await offer(page, 'ratings', fileOf('log.csv', logOf(4000)));
    await readAs(page, /20,000 rows/);
    const sizes = [];
    for (let round = 0; round < 12; round++) {
      const algorithm = round % 2 ? 'bpr' : 'nmf';
      await page.getByLabel('Algorithm').selectOption(algorithm);
      await page.getByLabel('factors', { exact: true }).fill('256');
      await page.getByLabel('epochs', { exact: true }).fill('1');
      await trainOn(page, algorithm);
      sizes.push(await page.evaluate(() => globalThis.heap.buffer.byteLength));
    }
    // The heap takes a few rounds to settle. After them, six models that were kept would each add their size.
    const modelBytes = 4000 * 256 * Float32Array.BYTES_PER_ELEMENT;
    assert.ok(sizes[11] - sizes[5] < 2 * modelBytes, String(sizes));
  });
});
