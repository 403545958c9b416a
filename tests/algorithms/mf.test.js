// mf and biased-mf against a plain statement of them, and what weights and Huber loss gain.

import { test } from 'node:test';
import { split, train } from 'latentrec';
import { assertBelow, assertNear } from '../support/assertions.js';
import { dot, grid, historyOf, mean, planted, random, range, rms } from '../support/data.js';
import { rmseOf } from '../support/held-out.js';
import {
  combine,
  consecutive,
  DISJOINT,
  fitRatings,
  flat,
  ROWS,
  scaled,
  scoreOf,
  SIDES,
  WEIGHTED,
} from '../support/reference.js';
import { termsOf } from '../support/saved.js';
import { METHODS, nameOf, withOffered } from '../support/variants.js';

for (const algorithm of ['mf', 'biased-mf']) {
  const withBiases = (rates, biases) => (algorithm === 'mf' ? rates : { ...rates, biases });
  const rate = withBiases({ users: 0.02, items: 0.03 }, 0.04);
  const decay = withBiases({ users: 0.1, items: 0.2 }, 0.3);
  const options = { algorithm, factors: 5, regularization: decay };

  test(`${algorithm}: an item decays once for each of its ratings, however many they are`, async () => {
    const rows = grid(60, 6, (user, item) => user < 10 * (item + 1) && { rating: 1 + (user % 5) });
    // Steps this small leave only the decay, which halves a vector.
    const halving = { algorithm, learningRate: 1e-30, regularization: { users: 0, items: 5e29 }, epochs: 1 };
    const before = termsOf(await train(rows, { ...halving, regularization: 0 }));
    const after = termsOf(await train(rows, halving));
    after.items.forEach(({ factors }, item) =>
      assertNear(scaled(2 ** (10 * (item + 1)), factors), before.items[item].factors, 1e-4),
    );
  });

  for (const [limit, factors, itemDecay] of [
    [Infinity, 5, 0.2],
    [0.5, 5, 0.2],
    [Infinity, 133, 0.2],
    [Infinity, 5, 100],
  ]) {
    const decay = withBiases({ users: 0.1, items: itemDecay }, 0.3);
    test(`${algorithm}: an SGD step, with ${limit < Infinity ? 'Huber' : 'squared'} loss, ${factors} factors and a penalty of ${itemDecay}`, async () => {
      const loss = limit < Infinity ? { loss: 'huber', huberThreshold: limit } : {};
      const [before, after] = await consecutive(DISJOINT, {
        algorithm,
        factors,
        regularization: decay,
        ...loss,
        learningRate: rate,
      });
      for (const row of DISJOINT) {
        const error = row.weight * Math.min(Math.max(row.rating - scoreOf(before, row), -limit), limit);
        for (const [own, , other] of SIDES) {
          const { factors, bias } = before[own][row.user];
          const expected = combine(
            Math.max(1 - rate[own] * decay[own], 0),
            factors,
            rate[own] * error,
            before[other][row.user].factors,
          );
          assertNear(after[own][row.user].factors, expected, 1e-5);
          assertNear(
            after[own][row.user].bias,
            rate.biases ? bias + rate.biases * (error - decay.biases * bias) : 0,
            1e-5,
          );
        }
      }
    });
  }

  test(`${algorithm}: an ALS epoch solves the items, then the users`, async () => {
    const [before, after] = await consecutive(WEIGHTED, { ...options, solver: 'als' });
    for (const [own, field, other, otherField] of SIDES) {
      const known = own === 'items' ? before : after;
      const expected = after[own].map((_, id) =>
        fitRatings(
          WEIGHTED.filter((row) => row[field] === id),
          known[other],
          otherField,
          after.mean,
          decay[own],
          decay.biases,
        ),
      );
      assertNear(flat(after[own]), expected, 1e-3);
    }
  });

  test(`${algorithm}: a visitor is solved for by the objective of SGD`, async () => {
    const model = await train(ROWS, { ...options, scale: [-9, 9] });
    const terms = termsOf(model);
    const history = historyOf(WEIGHTED, 2);
    const solution = fitRatings(history, terms.items, 'item', terms.mean, decay.users, decay.biases);
    assertNear(model.userFactors(history), solution.slice(0, -1), 1e-3);
    assertNear(
      model.predict(history, 0),
      terms.mean + terms.items[0].bias + dot(solution, [...terms.items[0].factors, 1]),
      1e-3,
    );
  });

  test(`${algorithm}: a contribution is the score from that rating's residual alone`, async () => {
    const model = await train(ROWS, options);
    const { mean, items } = termsOf(model);
    const history = historyOf(WEIGHTED, 2);
    for (const { item, contribution } of model.explain(history, 0).because) {
      const alone = history.map((row) =>
        row.item === item ? row : { ...row, rating: mean + items[row.item].bias },
      );
      const solution = fitRatings(alone, items, 'item', mean, decay.users, decay.biases);
      assertNear(contribution, dot(solution, [...items[0].factors, 1]), 1e-3);
    }
  });
}

const CLEAN = planted({ users: 120, items: 60 });

for (const method of METHODS.filter(({ algorithm }) =>
  ['mf', 'biased-mf', 'bayesian-mf'].includes(algorithm),
)) {
  test(`${nameOf(method)}: down-weighting noisy rows helps`, async () => {
    const options = withOffered(method, { factors: 4, regularization: 0.03 });
    const { normal } = random();
    const { training, testing } = split(CLEAN.rows);
    const noisy = [...training].map((row, at) =>
      at % 3 ? row : { ...row, rating: row.rating + 2 * normal(), weight: 0.05 },
    );
    const unweighted = noisy.map((row) => ({ ...row, weight: undefined }));
    assertBelow(
      await rmseOf({ training: noisy, testing }, options),
      0.9 * (await rmseOf({ training: unweighted, testing }, options)),
    );
  });
}

for (const solver of ['sgd', 'als']) {
  test(`biased-mf, ${solver}: Huber loss lessens the shift from fake profiles`, async () => {
    const { uniform } = random();
    const averages = range(60).map((item) => mean(range(120).map((user) => CLEAN.truth(user, item))));
    const target = averages.indexOf(Math.min(...averages));
    // Each fake gives the target the top rating, and hides behind average ratings of other items.
    const fakes = grid(
      8,
      60,
      (user, item) =>
        (item === target || uniform() < 0.4) && {
          user: `fake ${user}`,
          rating: item === target ? 6 : averages[item],
        },
    );
    const shift = async (loss) => {
      const [honest, attacked] = await Promise.all(
        [CLEAN.rows, [...CLEAN.rows, ...fakes]].map((rows) =>
          train(rows, { algorithm: 'biased-mf', solver, loss }),
        ),
      );
      return rms(range(120).map((user) => attacked.predict(user, target) - honest.predict(user, target)));
    };
    assertBelow(await shift('huber'), 0.7 * (await shift('squared')));
  });
}
