// What train promises for every algorithm.

import assert from 'node:assert/strict';
import { before, test } from 'node:test';
import { algorithms, evaluate, split, train } from 'latentrec';
import { assertBelow, assertNear, assertSameModel, assertSound } from './support/assertions.js';
import { attributesOf, historyOf, planted, shuffled, unrated } from './support/data.js';
import { DEFAULTS, describeEach, predicts, VARIANTS } from './support/variants.js';

// Every rating is at an end of the scale, so that clipping matters.
const ROWS = planted({ users: 40, items: 30, appeal: 1 }).rows.map((row) => ({
  ...row,
  rating: row.rating < 3.3 ? 1 : 5,
}));
const { training, testing } = split(ROWS);

async function trainWithReports(data, options) {
  const reports = [];
  const model = await train(data, { ...options, onProgress: (report) => reports.push(report) });
  return { model, reports };
}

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

  test('keeps the epoch with the best validation loss', async () => {
    const { model, reports } = await trainWithReports(training, { ...options, validation: testing });
    const { rmse, ndcg } = await evaluate(model, testing);
    assertNear(
      predicts(options) ? rmse : 1 - ndcg,
      Math.min(...reports.flatMap((report) => report.validationLoss ?? [])),
      1e-9,
    );
    assert.equal(reports.at(-1).fraction, 1);
  });

  test('never recommends back the rows that a validation fraction held out', async () => {
    const { model: validated, reports } = await trainWithReports(ROWS, { ...options, validation: 0.3 });
    assert.ok(Number.isFinite(reports.at(-1).validationLoss));
    for (const user of model.users) {
      assert.equal(
        validated.recommend(user, { count: Infinity }).length,
        model.items.length - historyOf(ROWS, user).length,
      );
    }
    assertSound(validated);
  });
});

describeEach(DEFAULTS, ({ algorithm }) => {
  const spec = algorithms[algorithm];
  const scoresWith = async (options) => {
    const model = await train(ROWS, { algorithm, ...options });
    return model.recommend(3, { count: Infinity, time: historyOf(ROWS, 3)[0].time });
  };

  /** Two values of an option, or of each of its parts, that must give different models. */
  function contrastsOf(name, { kind, choices, parts }) {
    if (kind === 'choice') return choices.slice(1).map((choice) => [choices[0], choice]);
    if (kind === 'attributes') return [[undefined, attributesOf(30, (id) => [`group ${id % 3}`])]];
    if (kind === 'integer') return [[2, 3]];
    if (kind === 'number') return [[0.25, 0.5]];
    const [low, high] = name === 'learningRate' ? [0.005, 0.01] : [0.05, 0.2];
    const even = Object.fromEntries(parts.map((part) => [part, low]));
    return parts.map((part) => [low, { ...even, [part]: high }]);
  }

  for (const [name, option] of Object.entries(spec.options)) {
    test(`${name} has an effect`, async () => {
      for (const values of contrastsOf(name, option)) {
        const [a, b] = await Promise.all(
          values.map((value) => scoresWith({ ...option.when, [name]: value })),
        );
        assert.notDeepEqual(a, b, `${JSON.stringify(values)} give the same scores`);
      }
    });
  }

  if ('factors' in spec.options) {
    test('seed has an effect, and factors sets the length of the vectors', async () => {
      const [a, b] = await Promise.all([1, 2].map((seed) => train(ROWS, { algorithm, seed, factors: 5 })));
      assert.deepEqual([a.userFactors(0).length, a.itemFactors(0).length], [5, 5]);
      // Those that start from a decomposition reach much the same one from any seed.
      if (a.singularValues.length === 0 && algorithm !== 'bayesian-mf')
        assert.notDeepEqual(a.itemFactors(0), b.itemFactors(0));
    });
  }

  test('takes undefined for absent', async () => {
    const names = Object.values(algorithms).flatMap(({ options }) => Object.keys(options));
    const absent = Object.fromEntries(
      [...names, 'seed', 'scale', 'validation', 'signal'].map((name) => [name, undefined]),
    );
    assert.deepEqual(await scoresWith(absent), await scoresWith({}));
  });

  test('trains on a mix of rated and unrated rows', async () => {
    assertSound(await train([...ROWS.slice(100), ...unrated(ROWS.slice(0, 100))], { algorithm }));
  });

  test('trains on clicks alone, or says that it needs ratings', async () => {
    const clicks = train(unrated(ROWS), { algorithm });
    if (spec.predicts === 'always') return assert.rejects(clicks, /needs ratings/);
    assert.equal((await clicks).predictsRatings, false);
    assertSound(await clicks);
  });
});

test('validation stops a model that has begun to overfit', async () => {
  const options = { algorithm: 'biased-mf', epochs: 500, factors: 4, learningRate: 0.03, regularization: 0 };
  const noisy = split(planted({ noise: 1, density: 0.3 }).rows);
  const { model, reports } = await trainWithReports(noisy.training, {
    ...options,
    validation: noisy.testing,
  });
  const [stopped, overfitted] = await Promise.all(
    [model, await train(noisy.training, options)].map((each) => evaluate(each, noisy.testing)),
  );
  assertBelow(reports.length, 100);
  assertBelow(stopped.rmse, 0.95 * overfitted.rmse);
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
