// Trains on real ratings, then recommends to a known user and to a visitor.
import { train } from 'latentrec';
import { ratings, titleOf } from './movielens.js';

const model = await train(ratings);

function show(heading, list) {
  console.log(heading);
  for (const { item, rating } of list) console.log(`  ${rating.toFixed(1)} stars  ${titleOf(item)}`);
}

show('For user 7:', model.recommend(7, { count: 5 }));

// Toy Story, The Lion King and Aladdin.
const history = [1, 364, 588].map((item) => ({ item, rating: 5 }));
show('For a visitor who loves cartoons:', model.recommend(history, { count: 5 }));
show('The same, with fewer blockbusters:', model.recommend(history, { count: 5, novelty: 1 }));
