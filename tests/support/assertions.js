import assert from 'node:assert/strict';
import { dot, itemsOf } from './data.js';
import { parseSaved } from './saved.js';

/** For two numbers, or two equally nested lists of them. */
export function assertNear(actual, expected, tolerance = 1e-4, label = 'value') {
  if (typeof expected === 'number') {
    return assert.ok(
      Math.abs(actual - expected) <= tolerance,
      `${label} is ${actual}, not ${expected} ± ${tolerance}`,
    );
  }
  assert.equal(actual.length, expected.length, `the length of ${label}`);
  expected.forEach((value, index) => assertNear(actual[index], value, tolerance, `${label}[${index}]`));
}

export function assertBelow(lower, higher, label = 'value') {
  assert.ok(lower < higher, `${label}: ${lower} is not below ${higher}`);
}

/** Finite scores, best first, and no id twice. */
export function assertRanked(list) {
  list.forEach(({ score, rating = 0 }, place) => {
    assert.ok(Number.isFinite(score) && Number.isFinite(rating), `score ${score}, rating ${rating}`);
    assert.ok(place === 0 || score <= list[place - 1].score, `place ${place} is out of order`);
  });
  assert.equal(new Set(list.map(({ item, user }) => item ?? user)).size, list.length);
}

/** Every list of stored users, a stranger and a visitor is whole and ranked, with ratings inside the scale. */
export function assertSound(model, [min, max] = [-Infinity, Infinity]) {
  const visitor = [{ item: model.items[0], rating: Number.isFinite(max) && model.predictsRatings ? max : 1 }];
  for (const who of [...model.users.slice(0, 10), 'a stranger', visitor]) {
    const list = model.recommend(who, { count: Infinity, includeSeen: true });
    assert.equal(list.length, model.items.length);
    assertRanked(list);
    assertRanked(model.similarUsers(who));
    assert.ok(Number.isFinite(model.explain(who, model.items[0]).base));
    if (!model.predictsRatings) continue;
    for (const rating of [...list.map(({ rating }) => rating), model.predict(who, 'an unknown item')]) {
      assert.ok(rating >= min && rating <= max, `${rating} is outside ${min} to ${max}`);
    }
  }
  assertRanked(model.similarItems(model.items[0]));
}

export const bytesOf = (model) => Buffer.from(model.save({ users: true }));

/** Unlike deepEqual, this does not print both files when they differ. */
export function assertSameModel(actual, expected) {
  const [a, b] = [actual, expected].map((model) => (Buffer.isBuffer(model) ? model : bytesOf(model)));
  assert.ok(a.equals(b), 'the saved bytes differ');
}

/** The same in all but the events that each keeps. */
export function assertSameFit(actual, expected) {
  const learned = (model) =>
    Object.entries(parseSaved(bytesOf(model)).arrays).filter(([name]) => !name.startsWith('events.'));
  assert.deepEqual(learned(actual), learned(expected));
}

/** Adds an item with the same rows as `original`, and returns its place among the items most like that one. */
export function placeOfCopy(model, rows, original) {
  const copy = `copy of ${original}`;
  const neighbours = () => itemsOf(model.similarItems(original, { count: Infinity }));
  assert.ok(!neighbours().includes(original));
  model.update(rows.filter(({ item }) => item === original).map((row) => ({ ...row, item: copy })));
  assert.ok(!neighbours().includes(original) && neighbours().includes(copy));
  return neighbours().indexOf(copy);
}

/** Two vectors point the same way, and neither is more than `ratio` times as long as the other. */
export function assertAlike(actual, expected, { cosine, ratio }) {
  const lengths = [actual, expected].map((vector) => Math.hypot(...vector));
  assertBelow(cosine, dot(actual, expected) / (lengths[0] * lengths[1]), 'the cosine');
  assertBelow(Math.max(...lengths) / Math.min(...lengths), ratio, 'the ratio of the lengths');
}
