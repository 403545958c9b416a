// What must hold for any data at all.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { load, train } from 'latentrec';
import { assertRanked, assertSameModel, assertSound } from '../support/assertions.js';
import { itemsOf } from '../support/data.js';
import { nameOf, VARIANTS, withOffered } from '../support/variants.js';

// Set this to search further than the quick default does.
const RUNS = Number(process.env.PROPERTY_RUNS ?? 25);

const optional = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 3 });
const id = fc.oneof(fc.nat(8), fc.constantFrom('a', 'b', '03'));
const rating = fc.integer({ min: -20, max: 20 }).map((halves) => halves / 2);
const entry = {
  item: id,
  rating: optional(rating),
  weight: optional(fc.constantFrom(0.01, 1, 3, 500)),
  time: optional(fc.integer({ min: 0, max: 2e9 })),
};
const rows = fc.array(fc.record({ user: id, ...entry }), { maxLength: 50, size: 'max' });
const attributes = optional(
  fc.array(fc.tuple(id, fc.subarray(['red', 'old', 'big']))).map((entries) => new Map(entries)),
);
const scenario = fc.record({
  data: rows,
  last: fc.record({ user: id, item: id, rating }),
  later: fc.array(fc.record({ user: id, ...entry })),
  forgotten: id,
  settings: fc.record({
    factors: optional(fc.integer({ min: 1, max: 20 })),
    userAttributes: attributes,
    itemAttributes: attributes,
  }),
  validation: fc.option(fc.array(fc.record({ user: id, ...entry }), { minLength: 1 }), {
    nil: undefined,
    freq: 2,
  }),
  history: fc.array(fc.record(entry)),
  query: fc.record({
    count: fc.nat(14),
    exclude: optional(fc.array(id, { maxLength: 3 })),
    only: optional(fc.array(id)),
    includeSeen: fc.boolean(),
    novelty: fc.constantFrom(0, 0.4, 1),
  }),
});

function assertList(model, history, query) {
  const { count, exclude = [], only = model.items, includeSeen, novelty } = query;
  const barred = [...exclude, ...(includeSeen ? [] : itemsOf(history))];
  const eligible = model.items.filter((item) => only.includes(item) && !barred.includes(item));
  const list = model.recommend(history, query);
  assertRanked(list);
  assert.equal(list.length, Math.min(count, eligible.length));
  assert.deepEqual(
    list,
    model.recommend(history, { count: Infinity, only: eligible, includeSeen, novelty }).slice(0, count),
  );
  for (const { item, score } of list) {
    assert.ok(eligible.includes(item));
    const explained = model.explain(history, item, { novelty });
    assert.equal(explained.score, score);
    assert.ok(explained.because.every(({ contribution }) => Number.isFinite(contribution)));
  }
  return list;
}

for (const [seed, options] of VARIANTS.entries()) {
  test(`${nameOf(options)}: lists are sound, filtered and saved exactly`, () =>
    fc.assert(
      fc.asyncProperty(
        scenario,
        async ({ data, last, later, forgotten, settings, validation, history, query }) => {
          const model = await train([...data, last], { ...withOffered(options, settings), validation });
          assertSound(model, [-10, 10]);
          model.update(later);
          model.forget(forgotten);
          assertSound(model, [-10, 10]);
          const list = assertList(model, history, query);
          const [whole, shipped] = await Promise.all(
            [true, false].map((users) => load(model.save({ users, minUsers: 1 }))),
          );
          assertSameModel(whole, model);
          assert.deepEqual(shipped.recommend(history, query), list);
          const small = await load(model.save({ users: true, precision: 'int8' }));
          assertSound(small, [-10, 10]);
          for (const each of [model, whole, shipped, small]) each.dispose();
        },
      ),
      { seed, numRuns: RUNS },
    ));
}
