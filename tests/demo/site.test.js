import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { serveFolder } from '../../web/scripts/site.js';
import { button, describeDemo, eventually, list, saysOf, titlesIn, untilTrained, visit } from './harness.js';

async function throttle(page, megabits) {
  const session = await page.context().newCDPSession(page);
  const throughput = (megabits * 1e6) / 8;
  await session.send('Network.enable');
  await session.send('Network.emulateNetworkConditions', {
    offline: false,
    latency: 20,
    downloadThroughput: throughput,
    uploadThroughput: throughput,
  });
}

/** Notes whether a full list was on the page before the model had trained. */
function watchForEarlyList() {
  new MutationObserver(() => {
    const hasList = document.querySelectorAll('.ranked li').length === 10;
    globalThis.listCameFirst ||= hasList && !document.body.textContent.includes('trained in this tab');
  }).observe(document, { childList: true, subtree: true });
}

describeDemo('the site', () => {
  for (const megabits of [4, 25]) {
    test(`a first visit at ${megabits} Mbit/s shows a list, before the model has trained`, async (t) => {
      const prepare = (page) =>
        Promise.all([throttle(page, megabits), page.addInitScript(watchForEarlyList)]);
      const page = await visit(t, '', { prepare });
      const ending = page.getByText('trained in this tab').or(page.getByRole('alert'));
      assert.match(await ending.textContent(), /trained in this tab/);
      assert.equal(await page.evaluate(() => globalThis.listCameFirst), true);
    });
  }

  for (const [file, fail, message] of [
    ['ratings.csv', (route) => route.fulfill({ status: 404 }), /ratings\.csv.*404/],
    ['films.csv', (route) => route.abort(), /films\.csv.*connection/],
    ['worker.js', (route) => route.abort(), /script that trains/],
  ]) {
    test(`a failure to fetch ${file} is reported, and can be tried again`, async (t) => {
      const page = await visit(t, '', { prepare: (page) => page.context().route(`**/${file}`, fail) });
      await saysOf(page, 'alert', message);
      await page.getByLabel('Search by title').fill('fargo');
      assert.doesNotMatch(await page.getByRole('main').textContent(), /Reading the ratings|No title matches/);

      await page.context().unrouteAll();
      await button(page, 'Try again').click();
      await untilTrained(page);
      assert.deepEqual(await titlesIn(page, 'Search results'), ['Fargo']);
      assert.equal(await list(page, 'Recommendations').getByRole('listitem').count(), 10);
    });
  }

  test('the theme can be switched, and everything bundled has its licence', async (t) => {
    const page = await visit(t);
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const light = await background();
    await button(page, 'Switch to the dark theme').click();
    await eventually(async () => assert.notEqual(await background(), light));

    const licences = await (await page.request.get(new URL('licences.txt', page.url()).href)).text();
    for (const name of ['preact', 'minisearch', 'idb-keyval'])
      assert.ok(licences.includes(`===== ${name}\n`), name);
  });
});

test("the demo's server takes another port when its own is taken", async (t) => {
  const folder = fileURLToPath(new URL('../../web', import.meta.url));
  const first = await serveFolder(folder);
  t.after(first.close);
  const second = await serveFolder(folder, Number(new URL(first.url).port));
  t.after(second.close);
  assert.notEqual(second.url, first.url);
  assert.match(await (await fetch(second.url)).text(), /<title>latentrec/);
});
