// What every model promises about forget.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertSameModel, bytesOf } from '../support/assertions.js';
import { HISTORY, NEWS, trainedOnce, USER } from '../support/changes.js';
import { itemsOf } from '../support/data.js';
import { savedVectorOf } from '../support/saved.js';
import { describeEach, VARIANTS } from '../support/variants.js';

describeEach(VARIANTS, (options) => {
  const { original, copy } = trainedOnce(options);

  test('forget leaves no id, history or vector, and changes no score of a trained item', async () => {
    const model = await copy();
    const secret = Math.fround(4.123456);
    model.update([...NEWS, { user: USER, item: 'premiere', rating: secret }]);
    const others = model.recommend('person-1', { exclude: ['premiere'] });
    const traces = [USER, Float32Array.of(secret), savedVectorOf(model, USER)]
      .map((trace) => Buffer.from(trace.buffer ?? trace))
      .filter((trace) => trace.length > 0);
    assert.deepEqual(
      traces.filter((trace) => !bytesOf(model).includes(trace)),
      [],
    );
    assert.deepEqual([model.forget(USER), model.forget(USER)], [true, false]);
    for (const after of [model, await copy(model)]) {
      assert.deepEqual(after.users, [...original().users.filter((user) => user !== USER), 'newcomer']);
      assert.deepEqual(after.recommend(USER), after.recommend([]));
      assert.deepEqual(after.recommend('person-1', { exclude: ['premiere'] }), others);
      assert.equal(after.similarUsers(HISTORY, { count: Infinity }).length, after.users.length);
      assert.deepEqual(
        traces.filter((trace) => bytesOf(after).includes(trace)),
        [],
      );
      after.update([{ user: USER, item: 'film-1', rating: 5 }]);
      assert.deepEqual(itemsOf(after.explain(USER, 'film-2').because), ['film-1']);
    }
  });

  test('rounds of update and forget leave the model as it was', async () => {
    const model = await copy();
    for (let round = 0; round < 200; round++) {
      const user = round % 2 === 0 ? 'regular' : `guest-${round}`;
      model.update(
        ['film-1', 'film-1', 'film-7', `own-${round}`].map((item) => ({ user, item, rating: 5, weight: 2 })),
      );
      model.forget(user);
    }
    assert.deepEqual(model.recommend(USER), original().recommend(USER));
    assertSameModel(model, original());
  });
});
