import type { Run } from './kept-runs.js';

const READ_GENRES = `
const lines = (await readFile('films.csv', 'utf8')).trim().split('\\n').slice(1);
const genres = Object.fromEntries(
  lines.map((line) => [line.split(',')[0], line.split(',').at(-1).split('|').filter((genre) => genre && genre !== 'IMAX')]),
);`;

function literal(name: string, value: unknown): string {
  if (name === 'itemAttributes') return 'genres';
  return typeof value === 'string' ? `'${value}'` : String(value);
}

/** The Node program that gives a run's model and figures. */
export function codeOf({ settings, loadedFrom }: Run): string {
  if (loadedFrom) {
    return `import { readFile } from 'node:fs/promises';
import { load } from 'latentrec';

const model = await load(await readFile(${JSON.stringify(loadedFrom)}));
console.log(model.recommend([{ item: '1', rating: 5 }]));`;
  }
  const options = Object.entries(settings).map(([name, value]) => `  ${name}: ${literal(name, value)},`);
  return `import { readFile } from 'node:fs/promises';
import { evaluate, split, train } from 'latentrec';
import { readRatings } from 'latentrec/csv';

const ratings = await readRatings(await readFile('ratings.csv'));${settings.itemAttributes ? READ_GENRES : ''}
const { training, testing } = split(ratings);
const model = await train(training, {
${options.join('\n')}
});
console.log(await evaluate(model, testing));`;
}
