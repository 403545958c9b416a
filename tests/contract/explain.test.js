// What every model promises about its explanations.

import assert from 'node:assert/strict';
import { before, test } from 'node:test';
import { train } from 'latentrec';
import { assertAlike, assertNear } from '../support/assertions.js';
import { camps, itemsOf, planted, sum, unrated } from '../support/data.js';
import { HISTORY, ROWS, USER, VISITOR } from '../support/people.js';
import { describeEach, isPersonal, predicts, VARIANTS } from '../support/variants.js';

const contributionOf = (entry, { because }) => because.find(({ item }) => item === entry.item).contribution;

/** Whether the entries make up the general level of the ratings between them, so that the rest stand in for a removed one. */
const sharesRatingLevel = ({ algorithm, fill }) =>
  ['mf', 'hebbian', 'rsnmf', 'svd'].includes(algorithm) && fill !== 'zero';

describeEach(VARIANTS, (options) => {
  let model;
  before(async () => (model = await train(ROWS, options)));

  test('explains a score by the items of the history', () => {
    for (const [who, history] of [
      [USER, HISTORY],
      [VISITOR, VISITOR],
      ['stranger', []],
    ]) {
      const { because } = model.explain(who, 'film-5', { novelty: 0.3 });
      const contributions = because.map(({ contribution }) => contribution);
      assert.deepEqual(itemsOf(because).sort(), itemsOf(history).sort());
      assert.deepEqual(
        contributions,
        contributions.toSorted((a, b) => b - a),
      );
      if (isPersonal(options) && history.length > 0) assert.ok(contributions.some(Boolean));
    }
  });

  /** For each entry of the visitor and each other item, `measure(entry, explain)`. */
  const overEntries = (measure) =>
    model.items
      .filter((item) => !itemsOf(VISITOR).includes(item))
      .flatMap((item) => VISITOR.map((entry) => measure(entry, (history) => model.explain(history, item))));

  if (options.algorithm === 'popular') {
    test('credits nothing to the history', () => {
      assert.ok(
        overEntries((entry, explain) => contributionOf(entry, explain(VISITOR))).every(
          (value) => value === 0,
        ),
      );
    });
  } else if (sharesRatingLevel(options)) {
    test("a changed rating moves the score the way that it moves that entry's contribution", () => {
      const moves = (partOf) =>
        overEntries((entry, explain) => {
          const [low, high] = [3, 4].map((rating) =>
            partOf(entry, explain(VISITOR.map((each) => (each === entry ? { ...entry, rating } : each)))),
          );
          return high - low;
        });
      // Huber weights, the sigmoid, a constraint or the user's mean also shift the other entries' contributions.
      const isLinear =
        options.loss !== 'huber' &&
        options.clip !== 'sigmoid' &&
        ['mf', 'hebbian'].includes(options.algorithm);
      assertAlike(
        moves(contributionOf),
        moves((_, { score }) => score),
        isLinear ? { cosine: 0.95, ratio: 1.4 } : { cosine: 0.5, ratio: 3 },
      );
    });
  } else {
    test('a contribution is about what the score loses without that entry', () => {
      // bpr averages only the likes, and an average of a few moves too far when one goes.
      const history = options.algorithm === 'bpr' ? unrated(VISITOR) : VISITOR;
      assertAlike(
        overEntries((entry, explain) => contributionOf(entry, explain(history))),
        overEntries(
          (entry, explain) =>
            explain(history).score - explain(history.filter(({ item }) => item !== entry.item)).score,
        ),
        { cosine: 0.95, ratio: 1.4 },
      );
    });
  }

  if (['baseline', 'funk', 'biased-mf', 'svd++'].includes(options.algorithm)) {
    test("the contributions add up to the score less a stranger's", () => {
      for (const item of model.items) {
        const { score, base, because } = model.explain(VISITOR, item);
        const stranger = model.explain([], item).score;
        assertNear(
          [base, sum(because.map(({ contribution }) => contribution))],
          [stranger, score - stranger],
        );
      }
    });
  }

  if (predicts(options)) {
    test('a like speaks for items of its kind, and a dislike does not', async () => {
      const model = await train(
        camps().map((row) => ({ ...row, rating: row.rating === 5 ? 3 : -2 })),
        options,
      );
      const history = [
        { item: 0, rating: 3 },
        { item: 2, rating: -2 },
      ];
      const totals = { 0: 0, 2: 0 };
      for (const { item: target } of model.recommend(history, {
        count: Infinity,
        filter: (item) => item % 2 === 0,
      })) {
        const { because } = model.explain(history, target);
        for (const { item, contribution } of because) totals[item] += contribution;
      }
      // Both items are from the targets' camp, so the like speaks for them and the dislike does not.
      assert.ok(totals[0] > 0 && totals[2] <= 0, JSON.stringify(totals));
    });
  }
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
