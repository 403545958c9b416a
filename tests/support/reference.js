// Plain arithmetic on a model's terms, to state each algorithm's update rule with.

import { train } from 'latentrec';
import { Matrix, solve } from 'ml-matrix';
import { dot, planted } from './data.js';
import { termsOf } from './saved.js';

export const ROWS = planted({ users: 25, items: 18, density: 0.5 }).rows;
export const WEIGHTED = ROWS.map((row, at) => ({ ...row, weight: [0.5, 1, 1.5][at % 3] }));
export const POSITIVE = ROWS.map((row) => ({ ...row, rating: Math.abs(row.rating) }));

/** No two rows share a user or an item, so the order of the steps cannot matter. */
export const DISJOINT = [1, 5, 2, 4.5, 3].map((rating, id) => ({
  user: id,
  item: id,
  rating,
  weight: 0.6 + 0.2 * id,
}));

export const SIDES = [
  ['users', 'user', 'items', 'item'],
  ['items', 'item', 'users', 'user'],
];

/** `a x + b y`. */
export const combine = (a, x, b, y) => x.map((value, at) => a * value + b * y[at]);
export const sumVectors = (vectors) => vectors.reduce((total, vector) => combine(1, total, 1, vector));
export const scaled = (a, x) => x.map((value) => a * value);
export const flat = (side) => side.map(({ factors, bias }) => [...factors, bias]);
export const vectors = (side) => side.map(({ factors }) => factors);
export const scoreOf = ({ mean, users, items }, { user, item }) =>
  mean + users[user].bias + items[item].bias + dot(users[user].factors, items[item].factors);

/** The terms after `epochs` epochs, and after one more. */
export const consecutive = (rows, options, epochs = 3) =>
  Promise.all([epochs, epochs + 1].map(async (epochs) => termsOf(await train(rows, { ...options, epochs }))));

/** Minimizes Σ weight (target − x · inputs)² + Σ penalty x². */
export function ridge(observations, penalties) {
  const inputs = new Matrix(observations.map(({ inputs }) => inputs));
  const weighted = new Matrix(observations.map(({ inputs, weight }) => scaled(weight, inputs))).transpose();
  const targets = Matrix.columnVector(observations.map(({ target }) => target));
  return solve(weighted.mmul(inputs).add(Matrix.diag(penalties)), weighted.mmul(targets)).to1DArray();
}

/** The factors and bias that best fit `rows`, given the other side. The penalty counts once per rating. */
export function fitRatings(rows, other, field, mean, penalty, biasPenalty) {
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
