import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  assertAccessible,
  button,
  describeDemo,
  doubleClick,
  eventually,
  focusedText,
  goTo,
  list,
  PHONE,
  rate,
  saysOf,
  titlesIn,
  untilTrained,
  visit,
} from './harness.js';

const recommended = (page) => titlesIn(page, 'Recommendations');

const found = async (page, query) => {
  await page.getByLabel('Search by title').fill(query);
  return titlesIn(page, 'Search results');
};
const chooseGenre = (page, genre) => page.getByLabel('Genre', { exact: true }).selectOption(genre);

async function ready(t, options) {
  const page = await visit(t, '', options);
  await untilTrained(page);
  return page;
}

describeDemo('For you', () => {
  test('a rating reorders the list, is explained, survives a reload and can be cleared and brought back', async (t) => {
    const page = await ready(t);
    const general = await recommended(page);
    assert.equal(general.length, 10);
    assert.match(await page.getByRole('contentinfo').textContent(), /MovieLens/);

    await rate(page, 'Toy Story', 5);
    const personal = await recommended(page);
    assert.notDeepEqual(personal, general);
    assert.ok(!personal.includes('Toy Story'));
    const first = await list(page, 'Recommendations').getByRole('listitem').first().textContent();
    assert.match(first, /Because you liked Toy Story.*similar taste.*\d\.\d predicted/);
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
    await rate(page, 'Fargo', 4);
    await button(page, 'Bring back 1 rating').click();
    assert.deepEqual(await titlesIn(page, 'Films you rated'), ['Fargo', 'Toy Story']);
  });

  test('search finds a title however it is typed, and reaches every match', async (t) => {
    const page = await visit(t);
    await list(page, 'Well-known films').getByRole('listitem').first().waitFor();
    for (const [query, title] of [
      ['Her', 'Her'],
      ['pi', 'Pi'],
      ['It', 'It'],
      ['thelma and louise', 'Thelma & Louise'],
      ['beauty & the beast', 'Beauty and the Beast'],
      ['Rocky 2', 'Rocky II'],
      ['toy story ii', 'Toy Story 2'],
      ['AMÉLIE', 'Amelie'],
      ['spiderman', 'Spider-Man'],
      ['se7en', 'Seven'],
      ['shawshenk', 'The Shawshank Redemption'],
      ['das boot', 'Das Boot'],
      ['dolce vita', 'La Dolce Vita'],
      ['atalante', "L'Atalante"],
      ['not redo', 'Evangelion: 3.0 You Can (Not) Redo'],
    ]) {
      assert.equal((await found(page, query))[0], title, query);
    }

    const first = await found(page, 'harry potter');
    await saysOf(page, 'status', /1 to 6 of 8 films/);
    await button(page, 'More matches').click();
    assert.equal(new Set([...first, ...(await titlesIn(page, 'Search results'))]).size, 8);
    assert.deepEqual(await found(page, 'zzzz'), []);
    await saysOf(page, 'status', /No title matches/);
  });

  test('the controls are explained, change the list and survive a reload', async (t) => {
    const page = await ready(t);
    await rate(page, 'The Matrix', 5);
    for (const [name, hint] of [
      ['Variety', /alike/],
      ['Novelty', /hits/],
    ]) {
      const [before, slider] = [await recommended(page), page.getByLabel(name)];
      await slider.fill('1');
      assert.notDeepEqual(await recommended(page), before, name);
      assert.match(
        await page.locator(`[id="${await slider.getAttribute('aria-describedby')}"]`).textContent(),
        hint,
      );
    }

    // Genres are filed in alphabetical order, so this one is seldom among a film's first two.
    await chooseGenre(page, 'Thriller');
    const genres = await list(page, 'Recommendations').locator('.film small').allTextContents();
    assert.equal(genres.filter((text) => text.includes('Thriller')).length, 10);

    const chosen = await recommended(page);
    await page.reload();
    await untilTrained(page);
    assert.deepEqual(await recommended(page), chosen);
  });

  test('the list turns to the genre that was rated, and to what was rated last', async (t) => {
    const page = await ready(t);
    const share = async (genre) => {
      const description = await page.getByRole('img', { name: 'by genre' }).getAttribute('aria-label');
      return Number(new RegExp(`${genre}: \\d+% of liked, (\\d+)%`).exec(description)[1]);
    };
    const horror = ['Halloween', 'The Exorcist', 'Carrie', 'Poltergeist', 'A Nightmare on Elm Street'];
    const documentaries = ['Hoop Dreams', 'Crumb', 'Roger & Me', 'Bowling for Columbine', 'Super Size Me'];
    const shares = [];
    for (const titles of [
      [...horror, ...documentaries],
      [...documentaries, ...horror],
    ]) {
      for (const title of titles) await rate(page, title, 5);
      shares.push({ horror: await share('Horror'), documentary: await share('Documentary') });
      await button(page, 'Clear ratings').click();
    }
    assert.ok(shares[0].documentary >= 50 && shares[1].horror >= 50, JSON.stringify(shares));
  });

  test('what is trending is of the last years of the data, and follows the genre', async (t) => {
    const page = await ready(t);
    const details = () => list(page, 'Trending films').locator('.film small').allTextContents();
    const overall = await details();
    await chooseGenre(page, 'Western');
    assert.equal((await details()).filter((text) => text.includes('Western')).length, 6);
    // None of the twenty most rated films of all is from after 2001.
    assert.ok(
      overall.some((text) => parseInt(text) > 2005),
      String(overall),
    );
  });

  test('a double click rates one film, once', async (t) => {
    const page = await ready(t);
    const [first] = await recommended(page);
    const rated = () => titlesIn(page, 'Films you rated');
    const untilRated = (titles) => () => eventually(async () => assert.deepEqual(await rated(), titles));
    await doubleClick(button(list(page, 'Recommendations'), '5 stars').first(), untilRated([first]));
    assert.deepEqual(await rated(), [first]);

    await found(page, 'Das Boot');
    await doubleClick(
      button(list(page, 'Search results'), '4 stars').first(),
      untilRated(['Das Boot', first]),
    );
    assert.deepEqual(await rated(), ['Das Boot', first]);
  });

  test('the dialog of similar films closes in every way, and gives the focus back', async (t) => {
    const page = await ready(t);
    const dialog = page.getByRole('dialog');
    const [first] = await recommended(page);
    const opener = button(list(page, 'Recommendations'), first);

    await doubleClick(opener, () => dialog.waitFor());
    const similar = await titlesIn(page, 'Similar films');
    assert.equal(similar.length, 8);
    assert.ok(!similar.includes(first));
    await assertAccessible(page);
    await dialog.click({ position: { x: 8, y: 100 } });
    assert.ok(await dialog.isVisible());
    await page.mouse.click(2, 2);
    await dialog.waitFor({ state: 'detached' });
    assert.equal(await focusedText(page), first);

    // The visitor rates the film that opened the dialog, which takes it out of their list.
    await opener.click();
    await dialog.waitFor();
    await page.evaluate(
      (title) => document.querySelector(`.ranked [aria-label="Rate ${title}"] button`).click(),
      first,
    );
    await page.keyboard.press('Escape');
    await eventually(async () => assert.equal(await focusedText(page), 'Your top ten'));

    await goTo(page, 'Your own data');
    await goTo(page, 'For you');
    await list(page, 'Recommendations').locator('.title').first().click();
    await dialog.waitFor();
    await page.goBack();
    await page.getByRole('heading', { name: 'Your own data' }).waitFor();
    await page.goForward();
    await list(page, 'Recommendations').waitFor();
    assert.equal(await dialog.count(), 0);
  });

  test('on a phone, results start at the first, titles are whole, and a star that is taken back goes dark', async (t) => {
    const page = await ready(t, { device: PHONE });
    const results = list(page, 'Search results');
    await found(page, 'star');
    await results.evaluate((strip) => (strip.scrollLeft = 400));
    await found(page, 'harry potter');
    assert.equal(await results.evaluate((strip) => strip.scrollLeft), 0);
    const isCut = (titles) =>
      titles.some(
        (title) => title.scrollWidth > title.clientWidth || title.scrollHeight > title.clientHeight + 1,
      );
    assert.equal(await results.locator('.title').evaluateAll(isCut), false);

    const star = button(results, '3 stars').first();
    const colour = () => star.locator('svg').evaluate((svg) => getComputedStyle(svg).stroke);
    const dark = await colour();
    await star.tap();
    assert.notEqual(await colour(), dark);
    // A second tap that follows at once is the end of a double tap.
    await page.getByRole('heading', { level: 1 }).tap();
    await star.tap();
    assert.equal(await star.getAttribute('aria-pressed'), 'false');
    assert.equal(await colour(), dark);
  });

  test('a film can be rated by keyboard, and damaged storage is ignored', async (t) => {
    const damage = () => localStorage.setItem('latentrec-demo:ratings', '[null,{"item":"1","rating":"x"},7]');
    const page = await ready(t, { prepare: (page) => page.addInitScript(damage) });
    const [first] = await recommended(page);
    await button(list(page, 'Recommendations'), first).focus();
    for (const key of ['Tab', 'ArrowRight', 'ArrowRight', 'ArrowRight', 'Enter'])
      await page.keyboard.press(key);

    assert.deepEqual(await titlesIn(page, 'Films you rated'), [first]);
    const chosen = list(page, 'Films you rated').getByRole('button', { pressed: true });
    assert.equal(await chosen.getAttribute('aria-label'), '4 stars');
    assert.equal(await focusedText(page), 'Your top ten');
  });
});
