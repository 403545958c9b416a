// Trains on a ratings file or a click log: node examples/read-a-file.js [path]
import { readFile } from 'node:fs/promises';
import { train } from 'latentrec';
import { readRatings } from 'latentrec/csv';

const path = process.argv[2] ?? new URL('../web/data/ratings.csv', import.meta.url);
const data = await readRatings(await readFile(path));
console.log(`Read ${data.length} rows. Columns:`, data.layout.columns);

const model = await train(data);
const [user] = model.users;
console.log(`For ${user}:`, model.recommend(user, { count: 3 }));
