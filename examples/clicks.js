// Recommends from a shop's log, which has no ratings.
import { train } from 'latentrec';

const log = [
  ['v1', 'tent', 'view'],
  ['v1', 'stove', 'purchase'],
  ['v1', 'lantern', 'view'],
  ['v2', 'tent', 'purchase'],
  ['v2', 'lantern', 'cart'],
  ['v2', 'stove', 'view'],
  ['v3', 'whisk', 'view'],
  ['v3', 'apron', 'purchase'],
  ['v4', 'apron', 'view'],
  ['v4', 'whisk', 'cart'],
  ['v4', 'ladle', 'view'],
];

// A purchase is more evidence of interest than a view.
const WEIGHTS = { view: 1, cart: 3, purchase: 5 };
const model = await train(log.map(([user, item, event]) => ({ user, item, weight: WEIGHTS[event] })));

const names = (list) => list.map(({ item }) => item).join(', ');
const session = [{ item: 'tent' }];

console.log('For v3:', names(model.recommend('v3', { count: 1 })));
console.log('After viewing a tent:', names(model.recommend(session, { count: 2 })));
console.log('With stoves sold out:', names(model.recommend(session, { count: 1, exclude: ['stove'] })));
