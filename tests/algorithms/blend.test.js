// The signals that `auto` ranks with, each on generated data where it is what matters.

import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { load, train } from 'latentrec';
import { assertBelow, assertNear } from '../support/assertions.js';
import { groupBy, itemsOf, mean, movieLens, ndcg, random, range } from '../support/data.js';

const [SECOND, DAY] = [1000, 86_400_000];
const top = (model, who, options) => itemsOf(model.recommend(who, options));
const shareOf = ({ signals }, name) => signals.find(({ signal }) => signal === name)?.contribution;
const clicks = (...items) => items.map((item, at) => ({ item, time: 2e12 + at * SECOND }));

/** Visits of four clicks on a ring of items. `next` gives the click that follows those so far. */
function visits(count, items, next) {
  const { uniform } = random();
  return range(count).flatMap((user) => {
    const visit = [Math.floor(uniform() * items)];
    while (visit.length < 4) visit.push(next(visit, uniform) % items);
    return visit.map((item, at) => ({ user, item, time: 1e12 + user * 3600 * SECOND + at * SECOND }));
  });
}
const onward = (visit, uniform) => visit.at(-1) + (uniform() < 0.8 ? 1 : 2);

for (const [size, count, items] of [
  ['a small log of clicks', 1500, 200],
  ['a large one, which gets no spectral factors', 14_000, 9000],
]) {
  describe(size, async () => {
    const rows = visits(count, items, onward);
    const model = await train(rows);

    test('offers what follows the latest click, not what came before it', () => {
      const firsts = range(100).map((item) => top(model, clicks(item + 90, item + 2))[0] - item);
      assertBelow(80, firsts.filter((step) => step === 3).length);
    });

    test('takes order from the times alone', () => {
      assert.deepEqual(model.recommend(clicks(7, 50, 120).reverse()), model.recommend(clicks(7, 50, 120)));
      assert.notDeepEqual(top(model, clicks(120, 50, 7)), top(model, clicks(7, 50, 120)));
      assert.deepEqual(model.recommend([120, 7, 50]), model.recommend([7, 50, 120]));
      const tied = [7, 50, 120].map((item) => ({ item, time: 1e12 }));
      assert.deepEqual(model.recommend(tied.toReversed()), model.recommend(tied));
      assert.deepEqual(top(model, [{ item: 7, time: 1e12 }, 50], { count: 1 }), [8]);
    });

    test('lists exactly what scoring every item would, while its index is built and after', async () => {
      const fresh = await load(model.save({ users: true }));
      for (const who of [clicks(5, 6), [3, 150], [], 17, [{ item: 9, rating: 0 }]]) {
        const listed = fresh.recommend(who, { includeSeen: true, count: 30 });
        const all = model.recommend(who, { includeSeen: true, count: Infinity });
        assert.deepEqual(listed, all.slice(0, 30));
      }
    });

    test('explains the whole score by signals, and what is personal by entries', () => {
      const explanation = model.explain(clicks(100, 20), 21);
      const sum = (parts) => parts.reduce((total, { contribution }) => total + contribution, 0);
      assertNear(sum(explanation.signals), explanation.score);
      assert.equal(explanation.because[0].item, 20);
      assertBelow(0, shareOf(explanation, 'chosen next'));
      if (count < 10_000) return;
      const personal = explanation.signals.filter(({ signal }) => /taste|chosen|before/.test(signal));
      assertNear(sum(explanation.because), sum(personal));
    });

    test('finds like items and like users, and has factors', () => {
      for (const { item } of model.similarItems(100, { count: 2 })) assertBelow(Math.abs(item - 100), 3);
      const [{ user }] = model.similarUsers(clicks(100, 101), { count: 1 });
      for (const { item } of rows.filter((row) => row.user === user)) assertBelow(Math.abs(item - 100), 12);
      const lengths = [model.itemFactors(1), model.userFactors(1), model.singularValues].map(
        (list) => list.length,
      );
      assert.deepEqual(lengths, Array(3).fill(model.options.factors));
    });
  });
}

test('where people go back to what they saw, it comes first, and elsewhere no such signal is kept', async () => {
  const goBack = (visit, uniform) =>
    visit.length > 1 && uniform() < 0.9 ? visit[0] : Math.floor(uniform() * 500);
  const model = await train(visits(3000, 500, goBack));
  for (const item of range(20)) assert.equal(top(model, clicks(item, 99), { includeSeen: true })[0], item);
  assert.equal(model.explain(clicks(4, 99), 4).signals[0].signal, 'bought before');
  const plain = await train(visits(1500, 200, onward));
  assert.equal(shareOf(plain.explain(clicks(4, 99), 4), 'bought before'), undefined);
});

test('a newcomer gets what sells now, or without times what sold most', async () => {
  const rows = range(2000).flatMap((user) =>
    [`other ${user % 97}`, user < 1700 ? 'bunting' : 'baubles'].map((item) => ({
      user,
      item,
      time: 1e12 + user * DAY,
    })),
  );
  const model = await train(rows);
  assert.equal(top(model, [])[0], 'baubles');
  assertBelow(shareOf(model.explain([], 'bunting'), 'trending'), 0);
  assertBelow(0, shareOf(model.explain([], 'baubles'), 'trending'));
  for (const time of [undefined, DAY])
    assert.equal(top(await train(rows.map((row) => ({ ...row, time }))), [])[0], 'bunting');
});

test('in a thousand categories of very unequal sizes, nearly everyone gets something from their own', async () => {
  const { uniform } = random();
  const rows = range(12_000).flatMap((user) => {
    const category = Math.floor(1000 ** uniform());
    return range(5).map(() => ({ user, item: 20 * category + Math.floor(uniform() * 20) }));
  });
  const model = await train(rows);
  // Nothing can be known of someone who shares no item with anyone.
  const byItem = groupBy(rows, 'item');
  const hasCompany = (user) =>
    rows.slice(5 * user, 5 * user + 5).some(({ item }) => byItem.get(item).some((row) => row.user !== user));
  const served = range(2000)
    .filter(hasCompany)
    .map((user) =>
      top(model, user).some((item) => Math.floor(item / 20) === Math.floor(rows[5 * user].item / 20)),
    );
  assertBelow(0.99, mean(served.map(Number)));
});

test('on dense ratings from −10 to 10, five of them already beat popularity', async () => {
  const { uniform } = random();
  const draw = () => 2 * uniform() - 1;
  const items = range(100).map(() => [draw(), draw(), draw()]);
  const people = range(1500).map((user) => {
    const taste = [1, draw(), draw()];
    const ratingOf = (factors) =>
      factors.reduce((sum, factor, at) => sum + 3 * factor * taste[at], 4 * draw());
    const rows = items.map((factors, item) => ({
      user,
      item,
      rating: Math.max(-10, Math.min(10, ratingOf(factors))),
    }));
    return rows.filter(({ item }) => uniform() < 1 - item / 250);
  });
  const [auto, popular] = await Promise.all(
    ['auto', 'popular'].map(async (algorithm) => {
      const model = await train(people.slice(300).flat(), { algorithm });
      const qualityOf = (rows) =>
        ndcg(
          model.recommend(rows.slice(0, 5)),
          rows.slice(5).filter(({ rating }) => rating > 3),
          10,
        ) || 0;
      return mean(people.slice(0, 300).map(qualityOf));
    }),
  );
  assertBelow(1.5 * popular, auto);
});

describe('descriptions', () => {
  const rows = range(40).map((user) => ({ user, item: `sold ${user % 4}` }));

  for (const [language, mug, other, likeMug, likeOther] of [
    ['English', 'Red enamel mug', 'Garden chair', 'MUG, large', 'Folding chair'],
    ['French', 'Théière bleue', 'Chaise de jardin', 'Grande theiere', 'Chaise pliante'],
    ['Chinese', '红色搪瓷杯子', '花园椅', '大号杯子套装', '折叠椅'],
    ['Japanese', '赤いマグカップ', '庭の椅子', '大きなﾏｸﾞｶｯﾌﾟ', '折りたたみ椅子'],
    ['Thai', 'แก้วกาแฟ', 'โซฟาหนัง', 'แก้วใบใหญ่', 'โซฟาเบด'],
  ]) {
    test(`in ${language} place items that nobody has touched`, async () => {
      const itemText = { 'sold 0': mug, 'sold 1': other, a: likeOther, b: likeMug, c: mug };
      const trained = await train(rows, { itemText });
      const updated = await train(rows, { itemText: { 'sold 0': mug, 'sold 1': other } });
      updated.update([], { itemText });
      for (const model of [
        trained,
        await load(trained.save({ users: false })),
        updated,
        await updated.retrain(),
      ]) {
        assert.deepEqual(top(model, ['sold 0'], { only: ['a', 'b'] }), ['b', 'a']);
        assert.deepEqual(top(model, ['sold 1'], { only: ['a', 'b'] }), ['a', 'b']);
        assert.deepEqual(itemsOf(model.similarItems('c', { only: ['a', 'b'] })), ['b', 'a']);
      }
    });
  }

  test('count as the product of TF-IDF vectors, and for less on an item with rows', async () => {
    const itemAttributes = {
      'sold 0': ['x', 'y'],
      'sold 1': ['x'],
      a: ['x'],
      b: ['y'],
      c: ['x', 'y'],
      d: ['x'],
    };
    const model = await train(rows, { itemAttributes });
    const share = (item) => shareOf(model.explain(['sold 0'], item), 'similar description');
    const [x, y] = [5, 3].map((holders) => Math.log(7 / holders) ** 1.5);
    // Half of the mean squared length is added to each item's.
    const lengthOf = (square) => Math.sqrt(square + (5 * x * x + 3 * y * y) / 6 / 2);
    const fit = (square) => square / lengthOf(square);
    assertNear(share('a') / share('c'), fit(x * x) / fit(x * x + y * y));
    assertNear(share('b') / share('c'), fit(y * y) / fit(x * x + y * y));
    assertBelow(share('sold 1'), share('a'));
  });

  test('bring more of a genre to someone who likes five of its films', async () => {
    const ratings = movieLens('ratings');
    const byFilm = groupBy(ratings, 'item');
    const itemAttributes = new Map(
      movieLens('films').map(({ item, genres }) => [item, genres?.split('|') ?? []]),
    );
    const model = await train(ratings, { itemAttributes });
    for (const genre of ['Western', 'War', 'Horror', 'Documentary']) {
      const isOfGenre = (item) => itemAttributes.get(item).includes(genre);
      const best = [...byFilm.keys()]
        .filter(isOfGenre)
        .sort((a, b) => byFilm.get(b).length - byFilm.get(a).length);
      const found = range(8).map(
        (first) =>
          top(
            model,
            range(5).map((at) => best[first + 8 * at]),
          ).filter(isOfGenre).length,
      );
      assertBelow(5, mean(found), genre);
    }
  });
});
