// The demo's MovieLens ratings and titles, for the other examples. web/data/README.md has their terms.
import { readFileSync } from 'node:fs';
import { readRatings } from 'latentrec/csv';
import Papa from 'papaparse';

const read = (name) => readFileSync(new URL(`../web/data/${name}`, import.meta.url), 'utf8');

export const ratings = await readRatings(read('ratings.csv'));

const { data: films } = Papa.parse(read('films.csv'), { header: true, skipEmptyLines: true });
const titles = new Map(films.map(({ item, title }) => [item, title]));

export const titleOf = (item) => titles.get(String(item));
