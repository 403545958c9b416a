import type { Run } from './kept-runs.js';

const literal = (value: unknown) => (typeof value === 'string' ? `'${value}'` : String(value));

/** The Node program that gives a run's model and figures. */
export function codeOf({ settings, usesGenres, loadedFrom }: Run): string {
  if (loadedFrom) {
    return `import { readFile } from 'node:fs/promises';
import { load } from 'latentrec';

const model = await load(await readFile(${JSON.stringify(loadedFrom)}));
console.log(model.recommend([{ item: '1', rating: 5 }]));`;
  }
  const options = Object.entries(settings).map(([name, value]) => `  ${name}: ${literal(value)},`);
  if (usesGenres) options.push('  itemAttributes: films.itemAttributes,');
  const readFilms = "\nconst films = await readItems(await readFile('films.csv'));";
  return `import { readFile } from 'node:fs/promises';
import { evaluate, split, train } from 'latentrec';
import { ${usesGenres ? 'readItems, ' : ''}readRatings } from 'latentrec/csv';

const ratings = await readRatings(await readFile('ratings.csv'));${usesGenres ? readFilms : ''}
const { training, testing } = split(ratings);
const model = await train(training, {
${options.join('\n')}
});
console.log(await evaluate(model, testing));`;
}
