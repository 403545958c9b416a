// Compares the default model with popularity on held-out rows, then tunes another algorithm.
import { evaluate, split, train, tune } from 'latentrec';
import { ratings } from './movielens.js';

// A model that has the times aims at the future, and rows held out at random are not that.
const untimed = Array.from(ratings, ({ user, item, rating }) => ({ user, item, rating }));
const { training, testing } = split(untimed, { by: 'user' });

async function report(name, model) {
  const { ndcg, hitRate } = await evaluate(model, testing, { relevantFrom: 4 });
  console.log(`${name}: NDCG@10 ${ndcg.toFixed(3)}, hit rate ${hitRate.toFixed(3)}`);
}

await report('popular', await train(training, { algorithm: 'popular' }));
await report('auto', await train(training));

// Tuning sees only the training rows, so the testing rows still give an honest figure.
const { model, options } = await tune(training, {
  algorithm: 'implicit-als',
  search: { factors: [8, 32] },
  relevantFrom: 4,
});
await report(`implicit-als with ${options.factors} factors`, model);
