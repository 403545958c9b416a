// Trains once, ships a file without the users, and personalizes from that file alone.
import { load, train } from 'latentrec';
import { ratings, titleOf } from './movielens.js';

// At build time. Write these bytes beside your other static files.
const trained = await train(ratings);
const bytes = trained.save({ users: false, precision: 'int8' });
console.log(`${Math.round(bytes.length / 1000)} KB for ${trained.items.length} films`);

// On the device, where this would be load(fetch('/model.bin')).
const model = await load(bytes);
console.log(`Users in the file: ${model.users.length}`);

// Star Wars and The Empire Strikes Back.
const history = [
  { item: 260, rating: 5 },
  { item: 1196, rating: 5 },
];
for (const { item } of model.recommend(history, { count: 5 })) console.log(titleOf(item));
