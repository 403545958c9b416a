// Says why an item is recommended, and finds items and users that are alike.
import { train } from 'latentrec';
import { ratings, titleOf } from './movielens.js';

const model = await train(ratings);

// Star Wars, Toy Story and The Godfather.
const history = [260, 1, 858].map((item) => ({ item, rating: 5 }));
for (const { item } of model.recommend(history, { count: 5 })) {
  const [reason] = model.explain(history, item).because;
  console.log(`${titleOf(item)}, because you liked ${titleOf(reason.item)}`);
}

console.log(`Like ${titleOf(858)}:`);
for (const { item, score } of model.similarItems(858, { count: 3 })) {
  console.log(`  ${score.toFixed(2)}  ${titleOf(item)}`);
}

const neighbours = model.similarUsers(history, { count: 3 });
console.log('Users with this taste:', neighbours.map(({ user }) => user).join(', '));
