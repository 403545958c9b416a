// Personalizes from what train_spark.py or train_surprise.py wrote: node examples/peers/serve.js factors.json
import { readFile } from 'node:fs/promises';
import { fromFactors } from 'latentrec';
import { titleOf } from '../movielens.js';

const model = await fromFactors(JSON.parse(await readFile(process.argv[2], 'utf8')));

// Toy Story, The Lion King and Aladdin, from someone whom the other library never saw.
const history = [1, 364, 588].map((item) => ({ item, rating: 5 }));
for (const { item } of model.recommend(history, { count: 5 })) console.log(titleOf(item));
