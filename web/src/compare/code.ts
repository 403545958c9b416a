import type { Run } from './runs.js';

function literal(name: string, value: unknown): string {
  if (name === 'itemAttributes') return "genres, // { 1: ['Adventure', 'Animation', …], … }";
  return typeof value === 'string' ? `'${value}',` : `${String(value)},`;
}

/** The program that gives a run's model and figures. */
export function codeOf({ settings, file }: Run): string {
  if (file) {
    return `import { load } from 'latentrec';

const model = await load(fetch(${JSON.stringify(file)}));
console.log(model.recommend([{ item: '1', rating: 5 }]));`;
  }
  const options = Object.entries(settings).map(([name, value]) => `  ${name}: ${literal(name, value)}`);
  return `import { evaluate, split, train } from 'latentrec';
import { readRatings } from 'latentrec/csv';

const response = await fetch('data/ratings.csv');
const { training, testing } = split(await readRatings(await response.blob()));
const model = await train(training, {
${options.join('\n')}
});
console.log(await evaluate(model, testing));`;
}
