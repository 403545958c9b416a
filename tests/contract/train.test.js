// What train promises for every algorithm.

import assert from 'node:assert/strict';
import { before, test } from 'node:test';
import { algorithms, train } from 'latentrec';
import { assertBelow, assertSameModel, assertSound } from '../support/assertions.js';
import { shuffled, unrated } from '../support/data.js';
import { ROWS, trainWithReports } from '../support/training.js';
import { DEFAULTS, describeEach, VARIANTS } from '../support/variants.js';

describeEach(VARIANTS, (options) => {
  let model, reports;
  before(async () => ({ model, reports } = await trainWithReports(ROWS, options)));

  test('gives the same bytes whatever the order of the rows', async () => {
    assertSameModel(await train(shuffled(ROWS), options), model);
  });

  test('gives the same bytes from model.options', async () => {
    assertSameModel(await train(ROWS, JSON.parse(JSON.stringify(model.options))), model);
  });

  test('reports progress that rises to 1', () => {
    reports.forEach(({ fraction, epoch, loss, ...rest }, at) => {
      assertBelow(reports[at - 1]?.fraction ?? -1e-9, fraction, 'fraction');
      assert.ok(Number.isInteger(epoch) && epoch >= (reports[at - 1]?.epoch ?? 0));
      assert.ok(loss >= 0 && loss < Infinity);
      assert.deepEqual(rest, {});
    });
    assert.equal(reports.at(-1).fraction, 1);
    const losses = reports.filter(({ epoch }) => epoch > 0).map(({ loss }) => loss);
    if (losses.length > 1) assertBelow(losses.at(-1), losses[0], 'loss');
  });

  test("rejects with an abort's reason, and reports no more", async () => {
    const controller = new AbortController();
    const reason = new Error('enough');
    let calls = 0;
    const onProgress = () => (calls++, controller.abort(reason));
    // The second training starts with the signal already aborted.
    for (let attempt = 0; attempt < 2; attempt++) {
      await assert.rejects(
        train(ROWS, { ...options, onProgress, signal: controller.signal }),
        (error) => error === reason,
      );
    }
    assert.equal(calls, 1);
  });
});

describeEach(DEFAULTS, ({ algorithm }) => {
  test('trains on a mix of rated and unrated rows', async () => {
    assertSound(await train([...ROWS.slice(100), ...unrated(ROWS.slice(0, 100))], { algorithm }));
  });

  test('trains on clicks alone, or says that it needs ratings', async () => {
    const clicks = train(unrated(ROWS), { algorithm });
    if (algorithms[algorithm].predicts === 'always') return assert.rejects(clicks, /needs ratings/);
    assert.equal((await clicks).predictsRatings, false);
    assertSound(await clicks);
  });
});

test('a long training lets the event loop turn, and can be aborted from it', async () => {
  const controller = new AbortController();
  const onProgress = ({ epoch }) => epoch === 1 && setImmediate(() => controller.abort());
  await assert.rejects(train(ROWS, { algorithm: 'mf', epochs: 1e6, onProgress, signal: controller.signal }), {
    name: 'AbortError',
  });
});

test('the default algorithm is auto, with a fixed seed', async () => {
  assertSameModel(await train(ROWS), await train(ROWS, { algorithm: 'auto' }));
});
