import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertAccessible, button, eventually, goTo, rate, saysOf, visit } from './harness.js';

async function numbersIn(page, name) {
  const rows = page.getByRole('table', { name }).locator('tbody tr');
  return rows.evaluateAll((all) =>
    all.map((row) => [...row.querySelectorAll('td')].map((cell) => Number(cell.textContent))),
  );
}

export function inside() {
  test('the predictions are the product of the factors, and follow the table as it is typed in', async (t) => {
    const page = await visit(t, '#inside');
    await page.getByRole('table', { name: 'Predictions' }).waitFor();
    const [users, items, predictions] = await Promise.all(
      ['User factors', 'Item factors', 'Predictions'].map((name) => numbersIn(page, name)),
    );
    assert.equal(predictions.flat().length, 30);
    predictions.forEach((row, user) =>
      row.forEach((shown, item) => {
        const product = users[user].reduce((sum, value, factor) => sum + value * items[factor][item], 0);
        assert.ok(Math.abs(Math.min(5, Math.max(1, product)) - shown) < 0.1, `${product} is not ${shown}`);
      }),
    );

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
    await page.getByLabel('Algorithm').selectOption('funk');
    await page.getByLabel('Factors', { exact: true }).selectOption('3');
    await eventually(async () => assert.equal((await numbersIn(page, 'Item factors')).length, 3));
    const [A, , C, D] = (await numbersIn(page, 'Predictions'))[3];
    assert.ok(D > A && D > C);
  });

  test('the visitor moves on the map', async (t) => {
    const page = await visit(t, '#inside');
    const whereabouts = () => page.getByRole('img', { name: 'Map of films' }).getAttribute('aria-label');
    const seen = [await whereabouts()];
    assert.match(seen[0], /start in the middle/);
    for (const stars of [5, 1]) {
      await goTo(page, 'For you');
      await rate(page, 'The Godfather', stars);
      await rate(page, 'Finding Nemo', 6 - stars);
      await goTo(page, 'See inside');
      seen.push(await whereabouts());
      assert.match(seen.at(-1), /You are nearest to/);
    }
    assert.equal(new Set(seen).size, 3);
  });
}
