// The tasks of evaluate, against questions that are set by hand.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { evaluate, load, split, train, tune } from 'latentrec';
import { assertNear } from '../support/assertions.js';
import { groupBy, itemsOf, mean, ndcg, random, range, rowsOf, START, sum } from '../support/data.js';

const { below } = random(3);
// Sessions that wander along a ring of items, with some repeats and some clicks at one moment.
const ROWS = range(300).flatMap((user) => {
  let [item, time] = [below(40), START + user * 6e4];
  return range(1 + below(7)).map(() => ({
    user,
    item: (item += below(3)) % 40,
    time: (time += 1000 * below(30)),
  }));
});
const BY_TIME = split(ROWS, { by: 'time' });
const [TRAINING, TESTING] = [[...BY_TIME.training], [...BY_TIME.testing]];
const MODEL = await train(TRAINING);

function nextQuestions(training, testing, includeSeen) {
  return [...groupBy(testing, 'user')].flatMap(([user, held]) =>
    [...new Set(held.map(({ time }) => +time))].map((time) => {
      const history = [...training, ...held].filter((row) => row.user === user && row.time < time);
      const now = held.filter(
        (row) => +row.time === time && (includeSeen || !itemsOf(history).includes(row.item)),
      );
      return { user, history, time, wanted: [...new Set(itemsOf(now))] };
    }),
  );
}

const BASKETS = [...groupBy(TESTING, 'user')].flatMap(([user, held]) =>
  [...new Set(itemsOf(held))].map((item) => ({
    user,
    history: [...groupBy(held, 'item')]
      .filter(([other]) => other !== item)
      .map(([other, rows]) => ({ item: other, weight: rows.length })),
    wanted: [item],
  })),
);

function assertAgrees(actual, questions, model, options = {}) {
  const judged = questions
    .filter(({ history, wanted }) => history.length > 0 && wanted.length > 0)
    .map(({ user, history, time, wanted }) => {
      const list = model.recommend(history, { ...options, time });
      const first = itemsOf(list).findIndex((item) => wanted.includes(item));
      const gain = ndcg(
        list,
        wanted.map((item) => ({ item })),
        options.count ?? 10,
      );
      return { user, ndcg: gain, mrr: first < 0 ? 0 : 1 / (first + 1), hitRate: Number(first >= 0) };
    });
  const users = [...groupBy(judged, 'user').values()];
  assert.deepEqual([actual.lists, actual.users, actual.skippedUsers], [judged.length, users.length, 0]);
  for (const name of ['ndcg', 'mrr', 'hitRate']) {
    const average = mean(judged.map((each) => each[name]));
    assert.ok(average > 0);
    assertNear(actual[name], average, 1e-9, name);
    const squares = sum(users.map((own) => sum(own.map((each) => each[name] - average)) ** 2));
    assertNear(
      actual.standardErrors[name],
      Math.sqrt((squares * users.length) / (users.length - 1)) / judged.length,
      1e-9,
      name,
    );
  }
}

test("'next' asks for each moment from all that came before, with the options of recommend", async () => {
  for (const options of [{}, { includeSeen: true, count: 3 }, { diversity: 0.5, exclude: [1, 2] }])
    assertAgrees(
      await evaluate(MODEL, TESTING, { task: 'next', ...options }),
      nextQuestions(TRAINING, TESTING, options.includeSeen),
      MODEL,
      options,
    );
});

test("'next' does not let a stored user's later rows into a history", async () => {
  const { training, testing } = split(ROWS);
  const model = await train(training);
  assertAgrees(
    await evaluate(model, testing, { task: 'next' }),
    nextQuestions([...training], [...testing]),
    model,
  );
});

test("'next' takes rows without times in the order given", async () => {
  const histories = [];
  const recommend = (history) => (histories.push(itemsOf(history)), []);
  await evaluate({ recommend }, rowsOf(['a', 3], ['b', 9], ['a', 2], ['b', 8]), {
    task: 'next',
    training: rowsOf(['a', 5]),
  });
  assert.deepEqual(histories, [[5], [5, 3], [9]]);
});

test("'basket' asks for each item from the others, of a published model too", async () => {
  const published = await load(MODEL.save({ users: false }));
  for (const model of [MODEL, published])
    assertAgrees(await evaluate(model, TESTING, { task: 'basket' }), BASKETS, model);
});

test('a rule of your own is asked the same questions as a model', async () => {
  const { training, testing } = split(ROWS, { by: 'user', holdout: 0.4 });
  const model = await train(training, { algorithm: 'svd' });
  const rules = [
    { recommend: (history, options) => model.recommend(history, options) },
    {
      recommend: (history, options) =>
        itemsOf(model.recommend(history, { ...options, count: 30 })).flatMap((item) => [item, item]),
    },
  ];
  for (const task of ['rest', 'next', 'basket']) {
    for (const rule of rules)
      assert.deepEqual(
        await evaluate(rule, testing, { task, training, k: 4 }),
        await evaluate(model, testing, { task, k: 4 }),
      );
  }
  await assert.rejects(evaluate(rules[0], testing), /training is missing/);
  await assert.rejects(
    evaluate({ recommend: async () => [] }, testing, { training }),
    /rule's recommend.*Promise/,
  );
});

test("split by 'last' holds out the latest row of everyone who has several", () => {
  const { testing } = split(rowsOf(['a', 1, 1, 9], ['a', 2, 1, 5], ['b', 3], ['c', 4], ['c', 5]), {
    by: 'last',
  });
  assert.deepEqual(itemsOf([...testing]), [1, 5]);
});

test("tune refuses sessions that it cannot judge, and judges them with 'next'", async () => {
  const sessions = range(100).flatMap((user) =>
    range(4).map((step) => ({ user, item: (user + step) % 9, time: 10 * user + step })),
  );
  const options = { by: 'time', search: { algorithm: ['popular', 'auto'] }, k: 1 };
  await assert.rejects(tune(sessions, options), /task: 'next'/);
  assert.deepEqual((await tune(sessions, { ...options, task: 'next' })).options, { algorithm: 'auto' });
  await assert.rejects(tune(sessions, { ...options, folds: 3 }), /by is "time".*folds/);
});
