// Trains on several threads. The model is the same whatever their number.
import { train } from 'latentrec/threads';
import { ratings } from './movielens.js';

const files = [];
for (const threads of [1, 2]) {
  const start = performance.now();
  const model = await train(ratings, { threads });
  console.log(`threads: ${threads}, ${Math.round(performance.now() - start)} ms`);
  files.push(model.save({ users: true }));
}
console.log(`Same bytes: ${Buffer.compare(files[0], files[1]) === 0}`);
