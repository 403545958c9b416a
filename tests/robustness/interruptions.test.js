import assert from 'node:assert/strict';
import { describe, mock, test } from 'node:test';
import * as single from 'latentrec';
import * as threaded from 'latentrec/threads';
import { queriesOf } from './common.js';
import { assertSameModel, assertSound, bytesOf } from '../support/assertions.js';
import { planted } from '../support/data.js';
import { DEFAULTS, hasFactors } from '../support/variants.js';

// With a clock that races, a job gives way to the event loop at every pause, on a machine of any speed.
let now = 0;
mock.method(performance, 'now', () => (now += 1000));

const { rows } = planted();
const DISPOSED = { name: 'Error', message: /has been disposed/ };

/** Calls `interrupt` after each possible number of turns of the event loop, in a fresh run of `start`. */
async function atEveryPause(start) {
  for (let turns = 0; ; turns++) {
    const { job, interrupt, check } = await start();
    let isSettled = false;
    const outcome = Promise.allSettled([job]).finally(() => (isSettled = true));
    for (let turn = 0; turn < turns; turn++) await new Promise(setImmediate);
    if (isSettled) return assert.ok(turns > 1, 'the job never paused');
    interrupt();
    const [{ value, reason }] = await outcome;
    await check(value, reason);
  }
}

for (const [entry, { evaluate, load, train }] of Object.entries({
  latentrec: single,
  'latentrec/threads': threaded,
})) {
  describe(entry, () => {
    test('overlapping trainings give what they give alone, even when one of them is aborted', async () => {
      const plans = DEFAULTS.map((options) =>
        hasFactors(options) ? { ...options, factors: 3, epochs: 3 } : options,
      );
      const stop = new AbortController();
      const aborted = assert.rejects(train(rows, { signal: stop.signal, onProgress: () => stop.abort() }), {
        name: 'AbortError',
      });
      const together = await Promise.all(plans.map((options) => train(rows, options)));
      await aborted;
      for (const [at, options] of plans.entries()) assertSameModel(together[at], await train(rows, options));
    });

    test('data and options may change from the first progress report on', async () => {
      const data = structuredClone(rows);
      const options = {
        scale: [-9, 9],
        itemAttributes: { 0: ['a'], 1: ['a'] },
        validation: data.slice(0, 50),
      };
      const expected = await train(data, options);
      const onProgress = () => {
        for (const row of data.splice(0)) row.rating = NaN;
        options.scale[1] = options.itemAttributes[0].length = options.validation.length = 0;
      };
      assertSameModel(await train(data, { ...options, onProgress }), expected);
    });

    test('data that changes earlier gives a model or an error that names the row', async () => {
      const large = planted({ users: 200, items: 200, density: 0.5 }).rows;
      const columns = () =>
        Object.fromEntries(
          ['user', 'item', 'rating'].map((name) => [name, Float64Array.from(large, (row) => row[name])]),
        );
      for (const [make, change] of [
        [() => [...large], (data) => (data.length = 10)],
        [() => [...large], (data) => data.push(...large)],
        [() => [...large], (data) => data.fill(null)],
        [columns, ({ item }) => structuredClone(item, { transfer: [item.buffer] })],
      ]) {
        await atEveryPause(() => {
          const data = make();
          return {
            job: train(data, { algorithm: 'popular' }),
            interrupt: () => change(data),
            check: (model, error) => (model ? assertSound(model) : assert.match(error.message, /^Row \d+/)),
          };
        });
      }
    });

    test('bytes may be overwritten or transferred as soon as load is called', async () => {
      const file = bytesOf(await train(rows));
      for (const change of [
        (bytes) => bytes.fill(0xff, 20),
        (bytes) => structuredClone(bytes, { transfer: [bytes.buffer] }),
      ]) {
        await atEveryPause(() => {
          const bytes = Uint8Array.from(file);
          return {
            job: load(bytes),
            interrupt: () => change(bytes),
            check: (model, error) => (assert.ifError(error), assertSameModel(model, file)),
          };
        });
      }
    });

    test('what a callback or an iterator throws comes out unchanged, and harms nothing', async () => {
      const model = await train(rows);
      const thrown = new Error('from the caller');
      const isThrown = (error) => error === thrown;
      const fail = () => {
        throw thrown;
      };
      const failing = { [Symbol.iterator]: () => ({ next: fail }) };
      await assert.rejects(train(rows, { onProgress: fail, validation: 0.1 }), isThrown);
      await assert.rejects(train(failing), isThrown);
      await assert.rejects(model.recommendMany(failing), isThrown);
      assert.throws(() => model.update(failing), isThrown);
      assert.throws(() => model.recommend(failing), isThrown);
      // Enough to use up the engine's stack, if each left a frame on it.
      for (let round = 0; round < 20_000; round++)
        assert.throws(() => model.recommend(0, { filter: fail }), isThrown);
      assertSameModel(model, await train(rows));
    });

    test('callbacks may call back in', async () => {
      const model = await train(rows);
      const inner = [];
      const onProgress = () => inner.push(train(rows, { algorithm: 'popular' }), model.recommend(0));
      assertSameModel(await train(rows, { onProgress }), model);
      assert.deepEqual((await Promise.all(inner)).at(-1), model.recommend(0));

      const isLiked = (item) => model.predict(0, item) > 3 && model.recommend(1).length > 0;
      assert.deepEqual(
        model.recommend(0, { filter: isLiked }),
        model.recommend(0, { only: model.items.filter(isLiked) }),
      );
    });

    test('a filter may change the model that it filters, or dispose of it', async () => {
      for (const method of ['recommend', 'similarItems', 'similarUsers']) {
        const model = await train(rows);
        const filter = (id) => (model.update([{ user: `user ${id}`, item: `item ${id}` }]), true);
        assert.equal(model[method](0, { filter }).length, 10);
        assertSound(model);
        assert.throws(() => model[method](0, { filter: () => model.dispose() }), DISPOSED);
      }
    });

    for (const [name, run] of Object.entries({
      recommendMany: (model) => model.recommendMany([0, [{ item: 1 }], 1, [{ item: 2 }], 2, 'new']),
      evaluate: (model) =>
        evaluate(model, [{ user: 'new', item: 3, rating: 5 }, { user: 1, item: 'new', rating: 5 }, ...rows]),
    })) {
      for (const [change, apply] of Object.entries({
        update: (model) =>
          model.update([
            { user: 'new', item: 0, rating: 1 },
            { user: 1, item: 'new', rating: 5 },
          ]),
        forget: (model) => model.forget(1),
        dispose: (model) => model.dispose(),
      })) {
        test(`${change} during ${name} leaves the answer from before it or from after it`, async () => {
          const file = bytesOf(await train(rows));
          const changed = await load(file);
          const outcomeOf = (value, error) => JSON.stringify(value ?? error.message);
          const before = outcomeOf(await run(changed));
          apply(changed);
          const after = await run(changed).then(outcomeOf, (error) => outcomeOf(undefined, error));
          assert.notEqual(before, after);
          await atEveryPause(async () => {
            const model = await load(file);
            return {
              job: run(model),
              interrupt: () => apply(model),
              check: (...result) =>
                assert.ok([before, after].includes(outcomeOf(...result)), outcomeOf(...result)),
            };
          });
        });
      }
    }

    test('a disposed model stays disposed when another takes over its memory', async () => {
      const model = await train(rows);
      const [file, queries] = [bytesOf(model), queriesOf(model)];
      model.dispose();
      const successor = await load(file);
      model.dispose();
      for (const [name, query] of Object.entries(queries))
        await assert.rejects(async () => query(), DISPOSED, name);
      assertSameModel(successor, file);
    });

    test('a failure inside the engine is a real Error', async () => {
      const error = await train(rows, { algorithm: 'mf', learningRate: 1e9 }).catch((error) => error);
      assert.equal(error.constructor, RangeError);
      assert.match(error.message, /diverged.*learningRate/);
    });
  });
}
