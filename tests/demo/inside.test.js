import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  assertAccessible,
  button,
  describeDemo,
  eventually,
  goTo,
  PHONE,
  rate,
  saysOf,
  titlesIn,
  untilTrained,
  visit,
} from './harness.js';

async function numbersIn(page, name) {
  const rows = page.getByRole('table', { name }).locator('tbody tr');
  return rows.evaluateAll((all) =>
    all.map((row) => [...row.querySelectorAll('td')].map((cell) => Number(cell.textContent))),
  );
}

/** Checks each prediction against the factors and offsets on the screen, as a reader with a pencil would. */
async function assertAddsUp(page, factors = 2) {
  const [users, items, predictions] = await Promise.all(
    ['User factors', 'Item factors', 'Predictions'].map((name) => numbersIn(page, name)),
  );
  assert.equal(predictions.flat().length, 30);
  predictions.forEach((row, user) =>
    row.forEach((shown, item) => {
      const offsets = (users[user][factors] ?? 0) + (items[factors]?.[item] ?? 0);
      const sum = users[user]
        .slice(0, factors)
        .reduce((sum, value, at) => sum + value * items[at][item], offsets);
      assert.ok(Math.abs(Math.min(5, Math.max(1, sum)) - shown) < 0.1, `${sum} is not ${shown}`);
    }),
  );
  return { users, items, predictions };
}

/** Keeps in `labels` the text that was last drawn on a canvas. */
function recordLabels() {
  const { clearRect, fillText } = CanvasRenderingContext2D.prototype;
  Object.assign(CanvasRenderingContext2D.prototype, {
    clearRect(...area) {
      globalThis.labels = [];
      clearRect.apply(this, area);
    },
    fillText(text, ...place) {
      globalThis.labels?.push(text);
      fillText.call(this, text, ...place);
    },
  });
}

describeDemo('See inside', () => {
  test('the predictions are the product of the factors, and follow the table as it is typed in', async (t) => {
    const page = await visit(t, '#inside');
    await page.getByRole('table', { name: 'Predictions' }).waitFor();
    const { users, predictions } = await assertAddsUp(page);

    const cell = page.getByLabel('User 0, item B');
    await cell.fill('1');
    await eventually(async () =>
      assert.ok((await numbersIn(page, 'Predictions'))[0][1] < predictions[0][1] - 1),
    );
    assert.notDeepEqual(await numbersIn(page, 'User factors'), users);
    await cell.fill('9');
    await saysOf(page, 'alert', /from 1 to 5/);
    await page.getByRole('img', { name: 'Map of films' }).waitFor();
    await assertAccessible(page);

    await button(page, 'Reset the table').click();
    await eventually(async () => assert.deepEqual(await numbersIn(page, 'Predictions'), predictions));
  });

  test('with their offsets, the numbers of funk and svd add up too', async (t) => {
    const page = await visit(t, '#inside');
    await page.getByLabel('Factors', { exact: true }).selectOption('3');
    for (const [algorithm, itemRows] of [
      ['funk', 4],
      ['svd', 3],
    ]) {
      await page.getByLabel('Algorithm').selectOption(algorithm);
      await eventually(async () => {
        const { users, items } = await assertAddsUp(page, 3);
        assert.deepEqual([users[0].length, items.length], [4, itemRows]);
      });
    }
  });

  test('the map names what the model ranks highest, every rated film, and what is searched for', async (t) => {
    const page = await visit(t, '', { prepare: (page) => page.addInitScript(recordLabels), device: PHONE });
    await untilTrained(page);
    const [liked, disliked] = [
      ['The Lion King', 'Aladdin', 'Mulan', 'Pocahontas', 'Hercules'],
      ['Alien', 'Aliens'],
    ];
    for (const title of liked) await rate(page, title, 5);
    for (const title of disliked) await rate(page, title, 1);
    const best = (await titlesIn(page, 'Recommendations')).slice(0, 3);

    await goTo(page, 'See inside');
    await page.getByText(`the model ranks ${best[0]}, ${best[1]} and ${best[2]} highest`).waitFor();
    await page.getByLabel('Find a film').fill('das boot');
    const description = await page.getByRole('img', { name: 'Found: Das Boot' }).getAttribute('aria-label');
    assert.match(
      description,
      /You liked: Hercules, .* and The Lion King\. You rated lower: Aliens and Alien\./,
    );
    await eventually(async () => {
      const labels = await page.evaluate(() => globalThis.labels ?? []);
      const wanted = [...liked, ...disliked, 'Das Boot', 'You liked', 'You rated lower', 'Ranked highest'];
      assert.deepEqual(
        wanted.filter((text) => !labels.includes(text)),
        [],
      );
    });
  });
});
