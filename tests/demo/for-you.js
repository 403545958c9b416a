import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  assertAccessible,
  button,
  eventually,
  list,
  rate,
  saysOf,
  titlesIn,
  untilTrained,
  visit,
} from './harness.js';

const recommended = (page) => titlesIn(page, 'Recommendations');

async function ready(t, prepare) {
  const page = await visit(t, '', prepare);
  await untilTrained(page);
  return page;
}

export function forYou() {
  test('a rating reorders the list, is explained, survives a reload and can be cleared', async (t) => {
    const page = await ready(t);
    const general = await recommended(page);
    assert.equal(general.length, 10);
    assert.match(await page.getByRole('contentinfo').textContent(), /MovieLens/);

    await rate(page, 'Toy Story', 5);
    const personal = await recommended(page);
    assert.notDeepEqual(personal, general);
    assert.ok(!personal.includes('Toy Story'));
    const first = await list(page, 'Recommendations').getByRole('listitem').first().textContent();
    assert.match(first, /Because you liked Toy Story\d\.\d predicted/);
    assert.match(
      await page.getByRole('img', { name: 'by genre' }).getAttribute('aria-label'),
      /Animation: 100% of liked/,
    );
    await assertAccessible(page);

    await page.reload();
    await untilTrained(page);
    assert.deepEqual(await titlesIn(page, 'Films you rated'), ['Toy Story']);
    assert.deepEqual(await recommended(page), personal);

    await button(page, 'Clear ratings').click();
    assert.deepEqual(await recommended(page), general);
  });

  test('search, genre, novelty and similar films', async (t) => {
    const page = await ready(t);
    await page.getByLabel('Search by title').fill('AMÉLIE');
    assert.deepEqual(await titlesIn(page, 'Search results'), ['Amelie']);
    await page.getByLabel('Search by title').fill('zzzz');
    await saysOf(page, 'status', /No title matches/);

    await rate(page, 'The Matrix', 5);
    const familiar = await recommended(page);
    await page.getByLabel('Novelty').fill('1');
    assert.notDeepEqual(await recommended(page), familiar);

    await page.getByLabel('Genre', { exact: true }).selectOption('Action');
    const genres = await list(page, 'Recommendations').locator('.film small').allTextContents();
    assert.equal(genres.filter((text) => text.includes('Action')).length, 10);

    await button(list(page, 'Search results'), 'The Matrix').click();
    await page.getByRole('dialog', { name: 'Films like The Matrix' }).waitFor();
    const similar = await titlesIn(page, 'Similar films');
    assert.equal(similar.length, 8);
    assert.ok(!similar.includes('The Matrix'));
    await assertAccessible(page);
  });

  test('a film can be rated by keyboard, and damaged storage is ignored', async (t) => {
    const damage = () => localStorage.setItem('latentrec-demo:ratings', '[null,{"item":"1","rating":"x"},7]');
    const page = await ready(t, (page) => page.addInitScript(damage));
    const [first] = await recommended(page);
    await button(list(page, 'Recommendations'), first).focus();
    for (const key of ['Tab', 'ArrowRight', 'ArrowRight', 'ArrowRight', 'Enter'])
      await page.keyboard.press(key);

    assert.deepEqual(await titlesIn(page, 'Films you rated'), [first]);
    const chosen = list(page, 'Films you rated').getByRole('button', { pressed: true });
    assert.equal(await chosen.getAttribute('aria-label'), '4 stars');
    assert.equal(await page.evaluate(() => document.activeElement.textContent), 'Your top ten');
  });

  test('missing data is reported, and the theme can be switched', async (t) => {
    const page = await visit(t, '', (page) =>
      page.route('**/ratings.csv', (route) => route.fulfill({ status: 404 })),
    );
    await saysOf(page, 'alert', /ratings\.csv.*404/);

    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const light = await background();
    await button(page, 'Switch to the dark theme').click();
    await eventually(async () => assert.notEqual(await background(), light));
  });
}
