// Each algorithm's arithmetic against a plain statement of it.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { train } from 'latentrec';
import { Matrix, solve } from 'ml-matrix';
import { assertBelow, assertNear } from './support/assertions.js';
import { DAY, dot, grid, historyOf, itemsOf, mean, planted, range, sum, unrated } from './support/data.js';
import { termsOf } from './support/saved.js';

const ROWS = planted({ users: 25, items: 18, density: 0.5 }).rows;
const WEIGHTED = ROWS.map((row, at) => ({ ...row, weight: [0.5, 1, 1.5][at % 3] }));
const POSITIVE = ROWS.map((row) => ({ ...row, rating: Math.abs(row.rating) }));

/** No two rows share a user or an item, so the order of the steps cannot matter. */
const DISJOINT = [1, 5, 2, 4.5, 3].map((rating, id) => ({
  user: id,
  item: id,
  rating,
  weight: 0.6 + 0.2 * id,
}));

const SIDES = [
  ['users', 'user', 'items', 'item'],
  ['items', 'item', 'users', 'user'],
];

/** `a x + b y`. */
const combine = (a, x, b, y) => x.map((value, at) => a * value + b * y[at]);
const sumVectors = (vectors) => vectors.reduce((total, vector) => combine(1, total, 1, vector));
const scaled = (a, x) => x.map((value) => a * value);
const flat = (side) => side.map(({ factors, bias }) => [...factors, bias]);
const vectors = (side) => side.map(({ factors }) => factors);
const scoreOf = ({ mean, users, items }, { user, item }) =>
  mean + users[user].bias + items[item].bias + dot(users[user].factors, items[item].factors);

/** The terms after `epochs` epochs, and after one more. */
const consecutive = (rows, options, epochs = 3) =>
  Promise.all([epochs, epochs + 1].map(async (epochs) => termsOf(await train(rows, { ...options, epochs }))));

/** Minimizes Σ weight (target − x · inputs)² + Σ penalty x². */
function ridge(observations, penalties) {
  const inputs = new Matrix(observations.map(({ inputs }) => inputs));
  const weighted = new Matrix(observations.map(({ inputs, weight }) => scaled(weight, inputs))).transpose();
  const targets = Matrix.columnVector(observations.map(({ target }) => target));
  return solve(weighted.mmul(inputs).add(Matrix.diag(penalties)), weighted.mmul(targets)).to1DArray();
}

/** The factors and bias that best fit `rows`, given the other side. The penalty counts once per rating. */
function fitRatings(rows, other, field, mean, penalty, biasPenalty) {
  const ones = biasPenalty === undefined ? [] : [1];
  const observations = rows.map(({ [field]: id, rating, weight = 1 }) => ({
    inputs: [...other[id].factors, ...ones],
    target: rating - mean - other[id].bias,
    weight,
  }));
  const penalties = [...other[0].factors.map(() => penalty), ...ones.map(() => biasPenalty)];
  const solution = ridge(observations, scaled(rows.length, penalties));
  return ones.length > 0 ? solution : [...solution, 0];
}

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
}

test("baseline: each bias is its row's mean residual, blended with zeros", async () => {
  const regularization = { users: 3, items: 7 };
  const terms = termsOf(await train(ROWS, { algorithm: 'baseline', epochs: 100, regularization }));
  for (const [own, field] of SIDES) {
    terms[own].forEach(({ bias }, id) => {
      const errors = ROWS.filter((row) => row[field] === id).map((row) => row.rating - scoreOf(terms, row));
      assertNear(sum(errors), regularization[own] * bias, 1e-3);
    });
  }
});

test('popular: the score is the number of people, and ties go by id', async () => {
  const model = await train([...ROWS, ...unrated(ROWS.slice(0, 30))], { algorithm: 'popular' });
  const counts = range(18).map((item) => ({ item, score: ROWS.filter((row) => row.item === item).length }));
  assert.deepEqual(
    model.recommend([], { count: 18 }),
    counts.sort((a, b) => b.score - a.score),
  );
});

for (const algorithm of ['hebbian', 'funk']) {
  const links = {
    none: (score) => score,
    linear: (score) => Math.min(Math.max(score, 1), 5),
    sigmoid: (score) => 1 + 4 / (1 + Math.exp(3 - score)),
  };
  for (const [clip, link] of Object.entries(links)) {
    test(`${algorithm}, clip: ${clip}: each feature is fitted to what the earlier ones leave`, async () => {
      const [rate, decay, epochs] = [0.05, algorithm === 'funk' ? 0.1 : undefined, 40];
      const options = { algorithm, clip, factors: 3, epochs, regularization: decay };
      const start = termsOf(await train(DISJOINT, { ...options, learningRate: 1e-30 }));
      const trained = termsOf(await train(DISJOINT, { ...options, learningRate: rate }));
      for (const { user: id, rating, weight } of DISJOINT) {
        let cached = start.mean + start.users[id].bias + start.items[id].bias;
        for (const feature of range(3)) {
          let [p, q] = [start.users[id].factors[feature], start.items[id].factors[feature]];
          for (let epoch = 0; epoch < epochs; epoch++) {
            const error = weight * (rating - link(cached + p * q));
            [p, q] = [p + rate * (error * q - (decay ?? 0) * p), q + rate * (error * p - (decay ?? 0) * q)];
          }
          assertNear([trained.users[id].factors[feature], trained.items[id].factors[feature]], [p, q], 1e-3);
          cached += p * q;
        }
      }
    });
  }

  test(`${algorithm}: recommends D, A, C from the five-user table`, async () => {
    const table = {
      0: { A: 4, B: 5, C: 2, D: 4, F: 5 },
      1: { A: 2, C: 3, D: 4, E: 3 },
      2: { A: 1, B: 4, D: 5, E: 3, F: 4 },
      3: { B: 5, E: 2, F: 4 },
      4: { B: 3, C: 1, D: 3, F: 3 },
    };
    assert.deepEqual(itemsOf((await train(table, { algorithm })).recommend(3)), ['D', 'A', 'C']);
  });
}

test("funk: starts from items' means and users' offsets, blended with 25 average ratings", async () => {
  const terms = termsOf(await train(ROWS, { algorithm: 'funk', epochs: 1, regularization: 0.02 }));
  const blended = (rows, base) =>
    sum(rows.map((row) => row.rating - terms.mean - base(row))) / (rows.length + 25);
  terms.items.forEach(({ bias }, id) =>
    assertNear(
      bias,
      blended(
        ROWS.filter(({ item }) => item === id),
        () => 0,
      ),
    ),
  );
  terms.users.forEach(({ bias }, id) =>
    assertNear(
      bias,
      blended(historyOf(ROWS, id), ({ item }) => terms.items[item].bias),
    ),
  );
});

for (const algorithm of ['svd++', 'time-svd++']) {
  test(`${algorithm}: without dates, one step of the factors and of the implicit factors`, async () => {
    const [rate, decay] = [0.01, 0.1];
    // Each user also touches three items that nobody else does.
    const clicks = grid(5, 20, (user, item) => item >= 5 && item % 5 === user && {});
    const options = { algorithm, factors: 4, learningRate: rate, regularization: decay };
    const [before, after] = await consecutive([...DISJOINT, ...clicks], options);
    const implicit = ({ arrays }, item) => arrays['ranker.items.footprints'].slice(5 * item, 5 * item + 4);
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

test("time-svd++: linear drift goes as the 0.4th power of the days from the user's mean date", async () => {
  const model = await train(ROWS, { algorithm: 'time-svd++', bins: 1, dayEffects: 'none' });
  const times = historyOf(ROWS, 2)
    .map(({ time }) => time)
    .sort();
  const deviations = times
    .map((time) => (time - mean(times)) / DAY)
    .map((days) => Math.sign(days) * Math.abs(days) ** 0.4);
  const scores = times.map((time) => model.explain(2, 0, { time }).score);
  const shape = (values) => values.map((value) => (value - values[0]) / (values.at(-1) - values[0]));
  assertNear(shape(scores), shape(deviations), 0.01);
});

test("nmf: an epoch is Lee and Seung's update of the items, then of the users", async () => {
  const [before, after] = await consecutive(POSITIVE, { algorithm: 'nmf', factors: 3 });
  const table = Matrix.zeros(25, 18);
  for (const { user, item, rating } of POSITIVE) table.set(user, item, rating);
  const updated = (own, values, other) =>
    Matrix.mul(own, values.mmul(other)).div(own.mmul(other.transpose().mmul(other)));
  const [users, items] = [before.users, before.items].map((side) => new Matrix(vectors(side)));
  const newItems = updated(items, table.transpose(), users);
  assertNear(vectors(after.items), newItems.to2DArray());
  assertNear(vectors(after.users), updated(users, table, newItems).to2DArray());
});

test('rsnmf: an epoch is the multiplicative update on the known ratings', async () => {
  const regularization = { users: 0.05, items: 0.1 };
  const [before, after] = await consecutive(POSITIVE, { algorithm: 'rsnmf', factors: 3, regularization });
  for (const [own, field, other, otherField] of SIDES) {
    before[own].forEach(({ factors }, id) => {
      const rows = POSITIVE.filter((row) => row[field] === id);
      const total = (valueOf) =>
        sumVectors(rows.map((row) => scaled(valueOf(row), before[other][row[otherField]].factors)));
      const [wanted, fitted] = [total(({ rating }) => rating), total((row) => scoreOf(before, row))];
      assertNear(
        after[own][id].factors,
        factors.map((p, f) => (p * wanted[f]) / (fitted[f] + regularization[own] * rows.length * p)),
      );
    });
  }
});

for (const algorithm of ['nmf', 'rsnmf']) {
  test(`${algorithm}: no factor is negative, on a scale below zero and in fold-in too`, async () => {
    const rows = ROWS.map((row) => ({ ...row, rating: 3 * (row.rating - 3) }));
    const model = await train(rows, { algorithm });
    model.update(
      rows.slice(0, 60).flatMap((row) => [
        { ...row, user: `new ${row.user}` },
        { ...row, item: `new ${row.item}` },
      ]),
    );
    const { users, items } = termsOf(model);
    const values = [
      ...vectors(users),
      ...vectors(items),
      ...range(18).map((item) => [...model.userFactors([{ item, rating: -50 }])]),
    ].flat();
    assert.ok(Math.min(...values) >= 0 && Math.max(...values) > 0);
  });
}

test('rsnmf: a visitor is the best fit among non-negative vectors', async () => {
  const model = await train(POSITIVE, { algorithm: 'rsnmf', factors: 6, regularization: 0.01 });
  const history = range(8).map((item) => ({ item, rating: item % 2 ? 6 : 0 }));
  const p = [...model.userFactors(history)];
  const pulls = history.map(({ item, rating }) =>
    scaled(dot(p, model.itemFactors(item)) - rating, [...model.itemFactors(item)]),
  );
  const gradient = combine(1, sumVectors(pulls), 0.01 * history.length, p);
  assert.ok(p.includes(0), 'no constraint is active');
  p.forEach((value, f) => (value > 0 ? assertNear(gradient[f], 0, 1e-2) : assertBelow(-1e-2, gradient[f])));
});

for (const [variant, confidenceOf] of [
  [{ confidence: 'linear' }, (weight) => 1 + 2 * weight],
  [{ confidence: 'log', epsilon: 0.5 }, (weight) => 1 + 2 * Math.log(1 + weight / 0.5)],
  [{ penalize: 'interactions' }, (weight) => 1 + 2 * weight],
]) {
  test(`implicit-als, ${JSON.stringify(variant)}: ends where every row solves its weighted least squares`, async () => {
    const plays = unrated(WEIGHTED);
    const regularization = { users: 0.3, items: 0.5 };
    const model = await train(plays, {
      algorithm: 'implicit-als',
      factors: 3,
      epochs: 300,
      alpha: 2,
      regularization,
      ...variant,
    });
    const terms = termsOf(model);
    for (const [own, field, other, otherField] of SIDES) {
      terms[own].forEach(({ factors }, id) => {
        const rows = plays.filter((row) => row[field] === id);
        const observations = terms[other].map(({ factors: inputs }, otherId) => {
          const row = rows.find((row) => row[otherField] === otherId);
          return { inputs, target: row ? 1 : 0, weight: row ? confidenceOf(row.weight) : 1 };
        });
        const expected = ridge(
          observations,
          Array(3).fill(regularization[own] * (variant.penalize ? rows.length : 1)),
        );
        assertNear(factors, expected, 5e-3);
        if (own === 'users') assertNear(model.userFactors(rows), expected);
      });
    }
  });
}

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

for (const algorithm of ['baseline', 'funk', 'mf', 'biased-mf', 'svd++', 'bayesian-mf']) {
  test(`${algorithm}: a changed rating moves its own contribution and nothing else`, async () => {
    const model = await train(planted({ density: 0.8 }).rows, { algorithm });
    const explained = (rating) =>
      model.explain([{ item: 1, rating }, { item: 2, rating: 4 }, { item: 3 }], 0);
    const [low, high] = [2, 4].map(explained);
    const partsOf = ({ base, because }) => [
      base,
      ...[2, 3].map((id) => because.find(({ item }) => item === id).contribution),
    ];
    assert.notEqual(low.score, high.score);
    assertNear(partsOf(low), partsOf(high));
  });
}
