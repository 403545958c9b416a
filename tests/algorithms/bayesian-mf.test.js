import { test } from 'node:test';
import { train } from 'latentrec';
import { assertBelow, assertNear } from '../support/assertions.js';
import { grid, historyOf, mean, planted } from '../support/data.js';

test('bayesian-mf: learns the level of the noise, which it reports as its loss', async () => {
  for (const noise of [0.3, 0.8]) {
    const losses = [];
    const { rows } = planted({ users: 200, items: 100, noise });
    await train(rows, { algorithm: 'bayesian-mf', epochs: 30, onProgress: ({ loss }) => losses.push(loss) });
    assertNear(losses.at(-1), noise, 0.1 * noise);
  }
});

test('bayesian-mf: a stored user is at the fixed point that their history folds in to', async () => {
  const { rows } = planted({ users: 200, items: 100 });
  const model = await train(rows, { algorithm: 'bayesian-mf', epochs: 30 });
  const gaps = grid(20, 100, () => ({})).map(({ user, item }) =>
    Math.abs(model.predict(user, item) - model.predict(historyOf(rows, user), item)),
  );
  assertBelow(mean(gaps), 0.01);
});
