// latentrec/serve has an engine of its own, compiled for size. It must answer as the main one does.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as main from 'latentrec';
import * as serve from 'latentrec/serve';
import { readFileSync } from 'node:fs';
import { planted } from '../support/data.js';
import { nameOf, VARIANTS, withOffered } from '../support/variants.js';

const { rows } = planted();
const history = [{ item: 3, rating: 5, time: '2020-03-01' }, { item: 7, weight: 2 }, 11, 'unknown', 3];

function answersOf(model, people, predicts) {
  return {
    items: model.items,
    known: [model.hasItem(3), model.hasItem('unknown')],
    similar: model.similarItems(3),
    people: people.map((who) => ({
      list: model.recommend(who),
      filtered: model.recommend(who, { novelty: 0.5, exclude: [1], includeSeen: true, time: '2020-06-01' }),
      explanation: model.explain(who, 5),
      rating: predicts && model.predict(who, 5),
    })),
  };
}

for (const variant of VARIANTS) {
  test(`${nameOf(variant)}: the answers of the main entry, from a whole model and a published one`, async () => {
    const trained = await main.train(rows, withOffered(variant, { epochs: 2, factors: 6 }));
    trained.update([{ user: 'new', item: 'late', rating: 4 }]);
    for (const [options, people] of [
      [{ users: true }, [0, 'new', history]],
      [{ users: false, precision: 'int8' }, [[], history]],
    ]) {
      const bytes = trained.save(options);
      const [served, whole] = [await serve.load(bytes), await main.load(bytes)];
      assert.deepEqual(
        answersOf(served, people, whole.predictsRatings),
        answersOf(whole, people, whole.predictsRatings),
      );
    }
  });
}

test('exports load alone, and its models cannot be changed or saved', async () => {
  assert.deepEqual(Object.keys(serve), ['load']);
  const model = await serve.load((await main.train(rows)).save({ users: false }));
  assert.deepEqual([model.update, model.save], [undefined, undefined]);
  model.dispose();
  assert.throws(() => model.recommend([]), /disposed/);
});

test('refuses a format 1 file, and reads it once it is converted as the message says', async () => {
  const old = readFileSync(new URL('../fixtures/v1/auto-shipped.bin', import.meta.url));
  await assert.rejects(serve.load(old), /format 1.*load from 'latentrec'.*save/);
  const converted = (await main.load(old)).save({ users: false });
  const list = (await serve.load(converted)).recommend([]);
  assert.ok(list.length > 0);
  assert.deepEqual(list, (await main.load(converted)).recommend([]));
});
