// Inputs that break other recommenders, on every algorithm.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { algorithms, evaluate, load, train } from 'latentrec';
import { assertBelow, assertNear, assertSameFit, assertSound } from '../support/assertions.js';
import { camps, grid, itemsOf, mean, movieLens, planted, random, range, rowsOf } from '../support/data.js';
import { DEFAULTS, describeEach, isPersonal, predicts, VARIANTS, withOffered } from '../support/variants.js';

const ROWS = planted({ users: 30, items: 20 }).rows;
const PURCHASES = ['ax', 'ay', 'bx', 'by', 'cz', 'cw', 'dz', 'dw', 'ex'].map(([user, item]) => ({
  user,
  item,
  rating: 1,
}));

function rated(values) {
  const { below } = random();
  return ROWS.map((row) => ({ ...row, rating: values[below(values.length)] }));
}

describeEach(VARIANTS, (options) => {
  const { options: specs } = algorithms[options.algorithm];
  const has = (name) => name in specs && !(name === 'learningRate' && options.solver === 'als');
  const fit = (data, more) => train(data, { ...options, ...more });

  test('counts as ratings', async () => assertSound(await fit(rated([1, 2, 700, 900])), [1, 900]));

  test('tiny, huge and far-off ratings', async () => {
    for (const values of [
      [1e-9, 3e-9],
      [1, 1e12],
      [1e6, 1e6 + 4],
      [-5, -1],
    ]) {
      assertSound(await fit(rated(values)), values.map(Math.fround));
    }
  });

  test('weights over many orders of size', async () => {
    assertSound(await fit(ROWS.map((row, at) => ({ ...row, weight: [1e-6, 1, 3, 350_000][at % 4] }))));
  });

  if (has('learningRate')) {
    test('forced divergence names learningRate', async () => {
      const learningRate = options.algorithm === 'bpr' ? 1000 : 10;
      await assert.rejects(
        fit(rated([1, 2, 700, 900]), withOffered(options, { learningRate, regularization: 0 })),
        /diverged.*learningRate/,
      );
    });
  }

  test('a user who rates everything 0, on a scale from −10 to 10', async () => {
    const rows = grid(20, 10, (user, item) => ({ rating: user === 0 ? 0 : item < 5 ? -8 : 8 }));
    const model = await fit(rows, { scale: [-10, 10] });
    assertSound(model, [-10, 10]);
    if (predicts(options)) assertNear([model.predict(1, 0), model.predict(1, 9)], [-8, 8], 3);
  });

  test('every rating the same', async () => {
    assertSound(await fit(PURCHASES), [1, 1]);
    for (const rows of [rated([0]), rowsOf(['a', 'x', 0])]) {
      const model = await fit(rows);
      model.update(rowsOf(['new', 'premiere']));
      assertSound(model, [0, 0]);
    }
  });

  test('more factors than users and items, a 2 × 2 table, and a single row', async () => {
    const more = withOffered(options, { factors: 32 });
    assertSound(
      await fit(
        grid(3, 3, (user, item) => ({ rating: 1 + ((user + 2 * item) % 5) })),
        more,
      ),
      [1, 5],
    );
    assertSound(
      await fit(
        grid(2, 2, () => ({ rating: 3 })),
        more,
      ),
      [3, 3],
    );
    const single = await fit(rowsOf(['a', 'x', 4]));
    assertSound(single, [4, 4]);
    assertSound(await load(single.save({ users: true })), [4, 4]);
    assert.deepEqual(single.recommend('a'), []);
  });

  if (has('regularization')) {
    test('huge and no regularization', async () => {
      for (const regularization of [1e6, 0]) assertSound(await fit(ROWS, { regularization }));
    });
  }

  test('a repeated pair keeps its latest rating', async () => {
    const [early, late] = rowsOf(['a', 0, 1, 1], ['a', 0, 5, 2]);
    const expected = await fit([...ROWS, late]);
    assertSameFit(await fit([...ROWS, early, late]), expected);
    assertSameFit(await fit([late, ...ROWS, early]), expected);
  });

  if (isPersonal(options)) {
    test('two camps with opposite tastes each get their own items', async () => {
      const model = await fit(camps());
      for (const camp of [0, 1]) {
        const tops = range(20).flatMap((member) => itemsOf(model.recommend(2 * member + camp, { count: 2 })));
        // By chance, about 0.36 would be.
        assertBelow(0.5, mean(tops.map((item) => Number(item % 2 === camp))), 'share of own items');
      }
    });
  }
});

describeEach(DEFAULTS, (options) => {
  test('20,000 users who each touched a different item', async () => {
    const rows = range(20_000).map((id) => ({ user: id, item: id, rating: 1 + (id % 5) }));
    const model = await train(rows, withOffered(options, { factors: 8, epochs: 2 }));
    assert.equal(model.recommend(7).length, 10);
    assertBelow(model.save({ users: true }).length, 1000 * rows.length, 'bytes');
    model.dispose();
  });
});

test('auto follows co-purchases when every rating is 1', async () => {
  assert.equal((await train(PURCHASES)).recommend('e')[0].item, 'y');
});

test('one huge weight spoils no other prediction', async () => {
  const rows = movieLens('ratings').slice(0, 10_000);
  for (const algorithm of ['auto', 'baseline', 'mf', 'rsnmf']) {
    const errorOf = async (data) => (await evaluate(await train(data, { algorithm }), rows)).rmse;
    assertBelow(await errorOf([{ ...rows[0], weight: 1e6 }, ...rows.slice(1)]), 1.05 * (await errorOf(rows)));
  }
});
