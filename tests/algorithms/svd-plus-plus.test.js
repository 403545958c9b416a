// svd++ against a plain statement of it, and what unrated rows gain.

import { test } from 'node:test';
import { assertBelow, assertNear } from '../support/assertions.js';
import { grid, range, unrated } from '../support/data.js';
import { partition, rmseOf, TASTES } from '../support/held-out.js';
import { combine, consecutive, DISJOINT, scaled, scoreOf, SIDES, sumVectors } from '../support/reference.js';

for (const algorithm of ['svd++', 'time-svd++']) {
  test(`${algorithm}: without dates, one step of the factors and of the implicit factors`, async () => {
    const [rate, decay] = [0.01, 0.1];
    // Each user also touches three items that nobody else does.
    const clicks = grid(5, 20, (user, item) => item >= 5 && item % 5 === user && {});
    const options = { algorithm, factors: 4, learningRate: rate, regularization: decay };
    const [before, after] = await consecutive([...DISJOINT, ...clicks], options);
    const implicit = ({ array }, item) => array('items.implicitFactors').slice(5 * item, 5 * item + 4);
    for (const row of DISJOINT) {
      const error = row.weight * (row.rating - scoreOf(before, row));
      const touched = range(4).map((at) => row.user + 5 * at);
      const own = (terms) =>
        combine(
          1,
          terms.users[row.user].factors,
          -1 / Math.sqrt(4),
          sumVectors(touched.map((item) => implicit(terms, item))),
        );
      const [z, q] = [before.users[row.user].factors, before.items[row.item].factors];
      const stepped = (value, gradient) => combine(1 - rate * decay, value, rate * error, gradient);
      assertNear(after.items[row.item].factors, stepped(q, z), 1e-5, 'q');
      assertNear(own(after), stepped(own(before), q), 1e-5, 'p');
      for (const item of touched)
        assertNear(
          implicit(after, item),
          stepped(implicit(before, item), scaled(1 / Math.sqrt(4), q)),
          1e-5,
          'x',
        );
      for (const [side] of SIDES)
        assertNear([after[side][row.user].bias], stepped([before[side][row.user].bias], [1]), 1e-5, 'b');
    }
  });
}

test('svd++: unrated interactions predict for users with few ratings', async () => {
  const { training, testing } = partition(TASTES, ({ user, item }) => user < 40 && item >= 2);
  const options = { algorithm: 'svd++' };
  const withClicks = await rmseOf({ training: [...training, ...unrated(testing)], testing }, options);
  assertBelow(withClicks, 0.9 * (await rmseOf({ training, testing }, options)));
});
