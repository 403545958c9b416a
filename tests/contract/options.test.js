// Every option of every algorithm has an effect.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { algorithms, train } from 'latentrec';
import { attributesOf, historyOf } from '../support/data.js';
import { ROWS } from '../support/training.js';
import { DEFAULTS, describeEach } from '../support/variants.js';

describeEach(DEFAULTS, ({ algorithm }) => {
  const spec = algorithms[algorithm];
  const scoresWith = async (options) => {
    const model = await train(ROWS, { algorithm, ...options });
    return model.recommend(3, { count: Infinity, time: historyOf(ROWS, 3)[0].time });
  };

  /** Two values of an option, or of each of its parts, that must give different models. */
  function contrastsOf(name, { kind, choices, parts, isText }) {
    if (kind === 'choice') return choices.slice(1).map((choice) => [choices[0], choice]);
    if (isText) return [[undefined, attributesOf(30, (id) => `Group ${id % 3}`)]];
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
      if (a.singularValues.length === 0 && !['bayesian-mf', 'fm'].includes(algorithm))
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
});
