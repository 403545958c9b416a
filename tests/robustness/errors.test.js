import assert from 'node:assert/strict';
import { afterEach, test } from 'node:test';
import { algorithms, crossValidate, evaluate, load, split, train, tune } from 'latentrec';
import { assertSameModel, bytesOf } from '../support/assertions.js';
import { rowsOf, unrated } from '../support/data.js';

const ROWS = rowsOf(['a', 'x', 5], ['a', 'y', 1], ['b', 'x', 4], ['b', 'z', 2], ['c', 'y', 3], ['c', 'z', 3]);
const model = await train(ROWS);
const bytes = bytesOf(model);

afterEach(async () => {
  assertSameModel(model, bytes);
  assertSameModel(await train(ROWS), bytes);
});

const refuses = (action, message) =>
  assert.rejects(
    async () => action(),
    (error) => (assert.ok(error instanceof Error), assert.match(error.message, message), true),
  );

const BAD_FIELDS = {
  user: [undefined, null, '', NaN, {}, true],
  item: [undefined, Infinity, ['x']],
  rating: [NaN, 'great', '4', Infinity, 1e300, true],
  weight: [-1, 0, NaN, '2'],
  time: ['yesterday', '2021-02-30', new Date(NaN), Infinity],
};

for (const [field, values] of Object.entries(BAD_FIELDS)) {
  test(`a bad ${field} is named with its row, by everything that takes rows`, async () => {
    for (const value of values) {
      const rows = [{ ...ROWS[0], user: 'new' }, ROWS[1], { ...ROWS[2], [field]: value }];
      const columns = Object.fromEntries(
        ['user', 'item', field].map((name) => [name, rows.map((row) => row[name])]),
      );
      const message = new RegExp(`Row 2 .*: ${field} is .*must be`);
      for (const data of [rows, columns]) {
        for (const take of [train, split, crossValidate]) await refuses(() => take(data), message);
        await refuses(() => train(ROWS, { validation: data }), message);
        await refuses(() => model.update(data), message);
        await refuses(() => model.predictMany(data), message);
        await refuses(() => evaluate(model, data), message);
      }
      if (field !== 'user') await refuses(() => model.recommend(rows), message);
    }
  });
}

test('data in no known form', async () => {
  for (const [data, message] of [
    [[], /no rows/],
    [{}, /no rows/],
    [undefined, /data is missing.*rows such as/],
    ['ratings.csv', /"ratings.csv".*rows such as/],
    [Promise.resolve(ROWS), /await/],
    [[['a', 'x', 5]], /Row 0.*object such as/],
    [[null], /Row 0.*null/],
    [{ a: { x: 'great' } }, /user "a" and item "x".*rating is "great"/],
    [{ a: 5 }, /5 under "a"/],
    [{ user: ['a'] }, /item column is missing/],
    [{ user: ['a'], item: ['x', 'y'] }, /item column has 2.*user column has 1/],
    [{ user: ['a'], item: ['x'], ratings: [5] }, /no column "ratings".*rating, weight, time/],
  ]) {
    await refuses(() => train(data), message);
  }
});

test('an option that the algorithm lacks is refused with the list of those it has', async () => {
  const all = new Set(['rank', ...Object.values(algorithms).flatMap(({ options }) => Object.keys(options))]);
  for (const [algorithm, { options }] of Object.entries(algorithms)) {
    for (const name of [...all].filter((name) => !(name in options))) {
      await refuses(
        () => train(ROWS, { algorithm, [name]: 1 }),
        new RegExp(`no option "${name}".*${[...Object.keys(options), 'seed'].join('.*')}`),
      );
    }
  }
});

test('a value outside the range of its option is refused by name', async () => {
  for (const [algorithm, { options }] of Object.entries(algorithms)) {
    for (const [name, { kind, min, max }] of Object.entries(options)) {
      const values = [NaN, '3', null, [1]];
      if (min !== undefined) values.push(min - 1, 2 * max);
      if (kind === 'integer') values.push(1.5);
      if (kind === 'rates') values.push({ users: -1 }, { everyone: 1 });
      if (kind === 'attributes') values.push({ a: name === 'itemText' ? 7 : 'adult' }, { a: [7] });
      for (const value of values)
        await refuses(() => train(ROWS, { algorithm, [name]: value }), new RegExp(`^${name}`));
    }
  }
});

test('bad options that all algorithms share', async () => {
  for (const [options, message] of [
    ['svd', /options argument is "svd"/],
    [{ algorithm: 'SVD' }, /algorithm is "SVD".*"svd"/],
    [{ algorithm: 'toString' }, /algorithm is "toString"/],
    [{ seed: 1.5 }, /seed is 1.5/],
    [{ scale: [5, 1] }, /scale is \[5, 1\]/],
    [{ scale: [2, 5] }, /Row 1.*rating is 1.*2 to 5/],
    [{ validation: 1 }, /validation is 1/],
    [{ validation: [] }, /validation has no rows/],
    [{ onProgress: true }, /onProgress is true/],
    [{ signal: new AbortController() }, /signal.*AbortSignal/],
    [{ threads: 2 }, /latentrec\/threads/],
  ]) {
    await refuses(() => train(ROWS, options), message);
  }
});

test("bad arguments to a model's methods", async () => {
  for (const [action, message] of [
    [() => model.recommend(), /user is missing/],
    [() => model.recommend(NaN), /user is NaN/],
    [() => model.recommend([true]), /Row 0 of the history.*true/],
    [() => model.recommend({ x: 5 }), /no option "x".*history, attributes/],
    [() => model.recommend({ attributes: 'adult' }), /attributes is "adult"/],
    [() => model.recommend('a', 5), /options argument of recommend is 5/],
    [() => model.recommend('a', { limit: 5 }), /no option "limit".*count/],
    [() => model.recommend('a', { count: -1 }), /count is -1/],
    [() => model.recommend('a', { exclude: 'x' }), /exclude is "x"/],
    [() => model.recommend('a', { only: [null] }), /only: item is null/],
    [() => model.recommend('a', { filter: ['x'] }), /filter is \["x"\]/],
    [() => model.recommend('a', { filter: async () => false }), /filter.*async/],
    [() => model.recommend('a', { includeSeen: 'yes' }), /includeSeen is "yes"/],
    [() => model.recommend('a', { novelty: 2 }), /novelty is 2.*0 to 1/],
    [() => model.recommendMany('a'), /list of users/],
    [() => model.recommendMany(['a', null]), /User 1.*null/],
    [() => model.predict('a'), /item is missing/],
    [() => model.predict('a', 'x', { time: 'soon' }), /time is "soon"/],
    [() => model.explain('a', 'unknown'), /item "unknown"/],
    [() => model.itemFactors('unknown'), /item "unknown"/],
    [() => model.similarItems('x', { novelty: 1 }), /no option "novelty"/],
    [() => model.save(), /users.*true keeps.*false leaves/],
    [() => model.save({ users: true, precision: 'int2' }), /precision is "int2".*"int8"/],
    [() => load('model.bin'), /"model.bin".*fetch/],
  ]) {
    await refuses(action, message);
  }
});

test('bad arguments to the measuring functions', async () => {
  for (const [action, message] of [
    [() => split(ROWS, { holdout: 20 }), /holdout is 20/],
    [() => split(ROWS, { by: 'item' }), /by is "item".*"user"/],
    [() => split(ROWS, { by: 'time' }), /Row 0.*time is missing/],
    [() => split(ROWS.slice(0, 1)), /at least two/],
    [() => evaluate(train(ROWS), ROWS), /await/],
    [() => evaluate(model, []), /no rows/],
    [() => evaluate(model, ROWS, { k: 0 }), /k is 0/],
    [() => crossValidate(ROWS, { folds: 1 }), /folds is 1/],
    [() => crossValidate(ROWS, { folds: 7 }), /6 rows.*7 folds/],
    [() => tune(ROWS), /search is missing/],
    [() => tune(ROWS, { search: { factors: 8 } }), /search.factors is 8/],
    [() => tune(ROWS, { search: { rank: [8] } }), /no option "rank"/],
    [() => tune(ROWS, { search: {}, metric: 'auc' }), /metric is "auc".*"ndcg"/],
    [() => tune(unrated(ROWS), { search: {}, metric: 'rmse' }), /metric is "rmse".*only ranks/],
  ]) {
    await refuses(action, message);
  }
});
