// What a consumer's compiler must accept, and must refuse.
import { evaluate, load, split, train, tune, type Model } from 'latentrec';
import { readRatings } from 'latentrec/csv';
import { load as loadToServe } from 'latentrec/serve';
import { train as trainOnThreads } from 'latentrec/threads';

/** Compiles only if the two types are the same, so `any` does not pass. */
declare function same<A, B>(
  proof: (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false,
): void;

const rows = [{ user: 'ann', item: 7, rating: 5 }];
const model = await train(rows);
same<typeof model, Model<string, number>>(true);
const [best] = model.recommend('ann', { filter: (item) => item.toFixed() !== '7' });
same<typeof best.item, number>(true);
const [neighbour] = model.similarUsers([{ item: 7 }]);
same<typeof neighbour.user, string>(true);

const inline = await train([{ user: 1, item: 'Up' }]);
same<typeof inline, Model<number, string>>(true);
const columns = await train({ user: new Int32Array(1), item: ['Up'] });
same<typeof columns, Model<number, string>>(true);
const nested = await train({ ann: { Up: 5 } });
same<typeof nested, Model<string, string>>(true);
const { training, testing } = split(await readRatings('user,item'));
const fromFile = await trainOnThreads(training, { algorithm: 'bpr', threads: 2 });
same<typeof fromFile, Model<string, string>>(true);
await evaluate(fromFile, testing);
await evaluate(model, rows);

using loaded = await load<string, number>(model.save({ users: false }));
same<typeof loaded, Model<string, number>>(true);
using served = await loadToServe(model.save({ users: false }));
const [first] = served.recommend(['Up']);
same<typeof first.item, string>(true);
await tune(rows, { algorithm: 'mf', search: { factors: [16, 64] } });
await train(rows, { algorithm: 'biased-mf', solver: 'als', regularization: { biases: 1 } });

// @ts-expect-error There is no such algorithm.
await train(rows, { algorithm: 'knn' });
// @ts-expect-error nmf has no learning rate.
await train(rows, { algorithm: 'nmf', learningRate: 0.1 });
// @ts-expect-error Nor has the default algorithm.
await train(rows, { learningRate: 0.1 });
// @ts-expect-error mf has no biases.
await train(rows, { algorithm: 'mf', regularization: { biases: 1 } });
// @ts-expect-error There is no such solver.
await train(rows, { algorithm: 'mf', solver: 'adam' });
// @ts-expect-error Threads have their own entry point.
await train(rows, { threads: 2 });
// @ts-expect-error A row needs an item.
await train([{ user: 'ann' }]);
// @ts-expect-error Whether to save users has no default.
model.save({});
// @ts-expect-error A model that is only served cannot be changed.
served.update(rows);
