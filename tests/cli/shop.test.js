import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { after, before, describe, test } from 'node:test';
import axe from 'axe-core';
import { chromium } from 'playwright-core';
import { findChromium } from '../../scripts/browser.js';
import { serveFolder } from '../../web/scripts/site.js';
import { root, run, scratch } from '../package/consumer.js';

const executablePath = findChromium();

describe(
  'the example shop',
  { skip: !executablePath && process.env.CI !== 'true' && 'Chromium was not found' },
  () => {
    const folder = scratch();
    let browser, server;
    before(async () => {
      run(root, [process.execPath, 'examples/shop/build.js', folder]);
      server = await serveFolder(folder);
      browser = await chromium.launch({ executablePath });
    });
    after(async () => {
      await browser?.close();
      await server?.close();
    });

    async function visit(t, prepare) {
      const page = await browser.newPage({ viewport: { width: 375, height: 667 } });
      const [errors, requests] = [[], []];
      page.on('pageerror', (error) => errors.push(error.stack));
      page.on('request', (request) => requests.push(request.url().replace(server.url, '')));
      t.after(async () => {
        await page.close();
        assert.deepEqual(errors, []);
      });
      await prepare?.(page);
      await page.goto(server.url);
      const shelf = (id) =>
        page.locator(`#${id}:visible li a`).evaluateAll((links) => links.map((link) => link.firstChild.data));
      const press = (name) => page.getByRole('button', { name }).click();
      async function open(name) {
        await page.locator('#everything').getByRole('link', { name }).click();
        await page.getByRole('heading', { name }).waitFor();
      }
      return { page, requests, shelf, press, open };
    }

    test('publishes no orders', () => {
      assert.deepEqual(readdirSync(folder), [
        'index.html',
        'main.js',
        'model.bin',
        'products.json',
        'style.css',
      ]);
    });

    test('the goods of the last days are trending', async (t) => {
      const { page, shelf } = await visit(t);
      await page.locator('#trending li').first().waitFor();
      assert.deepEqual((await shelf('trending')).sort(), [
        'Flask',
        'Hand warmers',
        'Mittens',
        'Sledge',
        'Snow shovel',
        'Wool hat',
      ]);
    });

    test('each list follows the visitor, and nothing leaves the page', async (t) => {
      const { page, requests, shelf, press, open } = await visit(t);
      await page.locator('#trending li').first().waitFor();
      const loaded = requests.length;
      assert.deepEqual([await shelf('forYou'), await shelf('buyAgain')], [[], []]);

      const coffee = [
        'Coffee beans',
        'Coffee grinder',
        'Filter papers',
        'Kettle',
        'Milk jug',
        'Pour-over cone',
      ];
      const assertCoffee = async (id, except) => {
        const top = (await shelf(id)).slice(0, 3);
        assert.equal(
          top.filter((title) => coffee.includes(title) && !except.includes(title)).length,
          3,
          `${id}: ${top}`,
        );
      };
      await open('Kettle');
      await assertCoffee('alsoBought', ['Kettle']);
      await press('Add to basket');
      await open('Coffee beans');
      await press('Add to basket');
      await assertCoffee('completeBasket', ['Kettle', 'Coffee beans']);
      await page.evaluate(axe.source);
      assert.deepEqual(
        (await page.evaluate('axe.run()')).violations.map(({ id }) => id),
        [],
      );

      await press('Place the order');
      assert.deepEqual([await shelf('basket'), await shelf('completeBasket')], [[], []]);
      assert.deepEqual(await shelf('buyAgain'), ['Coffee beans', 'Kettle']);
      assert.equal(requests.length, loaded);

      await page.goto(server.url);
      await page.locator('#forYou li').first().waitFor();
      await assertCoffee('forYou', ['Kettle', 'Coffee beans']);
      assert.ok(!coffee.includes((await shelf('forYou'))[3]), 'A department has at most three places.');
      await press('Forget me');
      assert.deepEqual([await shelf('forYou'), await shelf('buyAgain')], [[], []]);
    });

    test('still sells when the model cannot be fetched', async (t) => {
      const { page, shelf, press, open } = await visit(t, (page) =>
        page.route('**/model.bin', (route) => route.abort()),
      );
      await page.getByText('not available').waitFor();
      await open('Kettle');
      await press('Add to basket');
      assert.deepEqual(await shelf('basket'), ['Kettle']);
    });
  },
);
