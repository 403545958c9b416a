// Adds a user and an item without retraining, then removes the user.
import { train } from 'latentrec';
import { ratings, titleOf } from './movielens.js';

const model = await train(ratings);

// A new user rates The Godfather.
model.update([{ user: 'newcomer', item: 858, rating: 5 }]);
const [{ item }] = model.recommend('newcomer');
console.log(`For the newcomer: ${titleOf(item)}`);

// A new film is rated by twenty people who loved Toy Story.
const fans = [...ratings].filter((row) => row.item === '1' && row.rating === 5).slice(0, 20);
model.update(fans.map(({ user }) => ({ user, item: 'new cartoon', rating: 5 })));
console.log(`The newcomer would give the new film ${model.predict('newcomer', 'new cartoon').toFixed(1)}`);

model.forget('newcomer');
console.log(`Newcomer still known: ${model.hasUser('newcomer')}`);
