import { spawnSync } from 'node:child_process';
import { evaluate } from 'latentrec';
import { range } from '../support/data.js';

/** A call of each method that leaves the model as it is, by name. */
export function queriesOf(model) {
  const [user = [], item] = [model.users[0], model.items.at(-1)];
  const history = [{ item, rating: 4, time: '2020-06-01' }, { item: model.items[0] }];
  const visitor = { history, attributes: ['a'] };
  const rows = model.users.flatMap((user) => history.map((entry) => ({ user, ...entry })));
  return {
    recommend: () => [model.recommend(user), model.recommend(visitor, { novelty: 1, time: '2020-06-01' })],
    recommendMany: () => model.recommendMany([...model.users, visitor, []], { count: 3 }),
    similarItems: () => model.similarItems(item),
    similarUsers: () => [model.similarUsers(user), model.similarUsers(visitor)],
    explain: () => [model.explain(user, item), model.explain(visitor, item)],
    userFactors: () => [model.userFactors(user), model.userFactors(visitor)],
    itemFactors: () => model.itemFactors(item),
    save: () => [model.save({ users: true }), model.save({ users: false, minUsers: 1, precision: 'int8' })],
    ...(rows.length > 0 && { evaluate: () => evaluate(model, rows, { includeSeen: true }) }),
    ...(model.predictsRatings && {
      predict: () => [model.predict(user, item), model.predict(visitor, 'an unknown item')],
      predictMany: () => model.predictMany(rows),
    }),
  };
}

/** Columns with one row per user, on ten items: few rows for a model of any size. */
export function crowd(users, first = 0) {
  const user = range(users).map((index) => first + index);
  return { user, item: user.map((id) => id % 10), rating: user.map((id) => 1 + (id % 3)) };
}

/** Runs Node in this folder. The time limit only turns a hang into a failure. */
export function runNode(...parameters) {
  const options = { cwd: import.meta.dirname, encoding: 'utf8', timeout: 600_000 };
  return spawnSync(process.execPath, parameters, options);
}
