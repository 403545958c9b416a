// bpr against a plain statement of it.

import { test } from 'node:test';
import { train } from 'latentrec';
import { assertBelow, assertNear } from '../support/assertions.js';
import { dot, grid, range } from '../support/data.js';
import { combine, vectors } from '../support/reference.js';
import { termsOf } from '../support/saved.js';

test('bpr: a step raises the touched item over the untouched one', async () => {
  const [rate, decay] = [0.1, 0.05];
  // The second user has touched both items and so gives no pair. That leaves one, which some epochs do not draw.
  const rows = grid(2, 2, (user, item) => user >= item && {});
  const options = { algorithm: 'bpr', factors: 4, epochs: 1, regularization: decay };
  let steps = 0;
  for (const seed of range(12)) {
    const [before, after] = await Promise.all(
      [1e-30, rate].map(async (learningRate) =>
        termsOf(await train(rows, { ...options, seed, learningRate })),
      ),
    );
    const [[p, liked, other], actual] = [before, after].map(({ users, items }) =>
      vectors([users[0], ...items]),
    );
    if (actual[0][0] === p[0]) continue;
    const difference = combine(1, liked, -1, other);
    const step = rate / (1 + Math.exp(dot(p, difference)));
    const keep = 1 - rate * decay;
    assertNear(
      actual,
      [combine(keep, p, step, difference), combine(keep, liked, step, p), combine(keep, other, -step, p)],
      1e-6,
    );
    steps++;
  }
  assertBelow(0, steps);
});
