// What every model promises about save and load.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { load } from 'latentrec';
import { assertBelow, assertNear, assertSameModel, bytesOf } from '../support/assertions.js';
import { answersTo, HISTORY, NEWS, trainedOnce, USER } from '../support/changes.js';
import { parseSaved } from '../support/saved.js';
import { describeEach, VARIANTS } from '../support/variants.js';

const VISITORS = [[], HISTORY, [{ item: 'film-1', rating: 5 }, { item: 'film-2' }]];
const scoresOf = (model, who) => model.items.map((item) => model.explain(who, item).score);

describeEach(VARIANTS, (options) => {
  const { original, copy } = trainedOnce(options);

  test('loads exactly what was saved', async () => {
    const model = await copy();
    const people = [USER, 'stranger', ...VISITORS];
    assert.deepEqual(answersTo(model, people), answersTo(original(), people));
    assert.deepEqual(model.similarUsers(USER), original().similarUsers(USER));
    assert.deepEqual(model.options, original().options);
    assertSameModel(model, original());
  });

  test('ships without its users, and serves visitors the same', async () => {
    const full = await copy();
    full.update(NEWS);
    const bytes = Buffer.from(full.save({ users: false, minUsers: 1 }));
    assert.ok(!bytes.includes('person-') && !bytes.includes('newcomer'));
    const personal = /^(events|journal|attributesByUser)\.|timeEffects|\.users\.\w+(\.mask|\.scales)?$/;
    const personalIn = (file) => Object.keys(parseSaved(file).arrays).filter((name) => personal.test(name));
    assert.notDeepEqual(personalIn(bytesOf(full)), []);
    assert.deepEqual(personalIn(bytes), []);
    const shipped = await load(bytes);
    assert.deepEqual(answersTo(shipped, VISITORS), answersTo(full, VISITORS));
    assert.deepEqual([shipped.users, shipped.similarUsers(HISTORY)], [[], []]);
    assert.throws(() => shipped.recommend(USER), /person-13.*history/);
    shipped.update([{ user: 'me', item: 'film-1', rating: 5 }]);
    assert.equal(shipped.recommend('me').length, 10);
  });

  for (const [precision, tolerance] of Object.entries({ int8: 0.03, int4: 0.3 })) {
    test(`is smaller and nearly the same in ${precision}`, async () => {
      const bytes = original().save({ users: true, precision });
      if (original().options.factors >= 8) assertBelow(bytes.length, bytesOf(original()).length);
      const small = await load(bytes);
      for (const who of [USER, HISTORY]) {
        const exact = scoresOf(original(), who);
        assertNear(scoresOf(small, who), exact, tolerance * (Math.max(...exact) - Math.min(...exact)));
      }
    });
  }
});
