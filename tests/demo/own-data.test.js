import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  assertAccessible,
  button,
  describeDemo,
  eventually,
  fileOf,
  list,
  saysOf,
  titlesIn,
  visit,
} from './harness.js';

const LIST = 'This user’s list';
const MARKUP = '<img src=x onerror=alert(1)>';
const RATINGS = `Customer;Product;Stars
u1;a;5
u1;b;4,5
u2;a;4
u2;<b>c</b>;5
u3;b;2
u3;d;4`;

const howItWasRead = (page) => page.getByRole('region', { name: 'how it was read' }).textContent();
const readAs = (page, pattern) => eventually(async () => assert.match(await howItWasRead(page), pattern));
const offer = (page, kind, file) => page.getByLabel(`Choose a ${kind} file`).setInputFiles(file);

async function drop(target, name, text) {
  const dataTransfer = await target.evaluateHandle(
    (_, file) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([file.text], file.name));
      return transfer;
    },
    { name, text },
  );
  await target.dispatchEvent('drop', { dataTransfer });
}

async function trainOn(page) {
  await button(page, 'Train').click();
  await list(page, LIST).getByRole('listitem').first().waitFor();
}

describeDemo('Your own data', () => {
  test('dropped files give each user a list, as text, and a bad file loses nothing', async (t) => {
    const page = await visit(t, '#your-data');
    await drop(page.getByText('or drop it here'), 'shop.csv', RATINGS);
    await drop(page.getByText('optional: an item id'), 'names.csv', `title,id\n${MARKUP},d\nApples,a`);
    await readAs(
      page,
      /6 rows, 3 users, 4 items.*semicolons.*user from “Customer”.*rating from “Stars”.*2 titles/,
    );
    await trainOn(page);
    assert.deepEqual((await titlesIn(page, LIST)).sort(), ['<b>c</b>', MARKUP]);
    assert.equal(await page.locator('main img').count(), 0);

    await page.getByLabel('User', { exact: true }).fill('u4');
    await saysOf(page, 'status', /No user has that id/);
    await page.getByLabel('User', { exact: true }).fill('u3');
    const before = [await howItWasRead(page), await titlesIn(page, LIST)];
    assert.deepEqual(before[1].toSorted(), ['<b>c</b>', 'Apples']);

    await offer(page, 'ratings', fileOf('bad.csv', 'user,item,rating\nu1,a,5\nu1,b,great'));
    await saysOf(page, 'alert', /line 3.*great/is);
    await offer(page, 'titles', fileOf('empty.csv', ''));
    await saysOf(page, 'alert', /an item id and a title/);
    assert.deepEqual([await howItWasRead(page), await titlesIn(page, LIST)], before);

    await page.getByLabel('Algorithm').selectOption('popular');
    await trainOn(page);
    await page.getByText('popular, trained on shop.csv').waitFor();
    await page.getByText('Reading options').click();
    await assertAccessible(page);
  });

  test('pasted text can be read again with the options that the reader asks for', async (t) => {
    const page = await visit(t, '#your-data');
    await page.getByLabel('Or paste ratings').fill('user,item,points\nu1,a,3\nu2,b,1');
    await button(page, 'Read the text').click();
    await saysOf(page, 'alert', /points/);

    await page.getByText('Reading options').click();
    await page.getByLabel('weight column').fill('points');
    await button(page, 'Read again').click();
    await readAs(page, /weight from “points”/);
    await trainOn(page);
    assert.deepEqual(await titlesIn(page, LIST), ['b']);

    await page.getByLabel('Algorithm').selectOption('funk');
    await button(page, 'Train').click();
    await saysOf(page, 'alert', /needs ratings/);
    assert.deepEqual(await titlesIn(page, LIST), ['b']);

    await page.getByLabel('weight column').fill('');
    await drop(page.getByRole('heading', { level: 1 }), 'grid.csv', ',a,b\nu1,5,\nu2,2,4');
    await readAs(page, /3 rows.*A grid/);
  });
});
