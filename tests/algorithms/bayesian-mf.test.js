import { test } from 'node:test';
import { train } from 'latentrec';
import { assertBelow, assertNear } from '../support/assertions.js';
import { dot, grid, historyOf, mean, planted, random, range } from '../support/data.js';
import { assertHelps, partition } from '../support/held-out.js';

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

test('bayesian-mf: a full covariance predicts correlated factors better', async () => {
  const { normal, uniform } = random();
  const factors = 8;
  const draw = (correlation) => {
    let value = normal();
    return range(factors).map(
      () => 0.7 * (value = correlation * value + Math.sqrt(1 - correlation ** 2) * normal()),
    );
  };
  const [users, items] = [range(600).map(() => draw(0.8)), range(300).map(() => draw(0))];
  const rows = grid(
    600,
    300,
    (user, item) => uniform() < 0.1 && { rating: dot(users[user], items[item]) + 0.3 * normal() },
  );
  const options = { algorithm: 'bayesian-mf', factors };
  await assertHelps(
    partition(rows, (_, at) => at % 5 === 0),
    options,
    { ...options, covariance: 'full' },
    0.95,
  );
});
