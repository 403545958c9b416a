import type { DataFolder } from './folder.js';

type Attributes = Record<string, string[]>;

/** The bands that MovieLens itself uses in ml-1m. */
const ageBands = [0, 18, 25, 35, 45, 50, 56];

/** Gender, age band and occupation of ml-100k's users. */
export function userAttributes(data: DataFolder): Attributes {
  return Object.fromEntries(
    data.records('ml-100k/u.user', '|').map(([id, age, gender, occupation]) => {
      const band = ageBands.findLast((from) => Number(age) >= from);
      return [id, [`gender:${gender}`, `age:${band}`, `occupation:${occupation}`]];
    }),
  );
}

/** Genres and decade of ml-100k's films. */
export function itemAttributes(data: DataFolder): Attributes {
  return Object.fromEntries(
    data.records('ml-100k/u.item', '|').map(([id, , released, , , ...flags]) => {
      const genres = flags.flatMap((flag, genre) => (flag === '1' ? [`genre:${genre}`] : []));
      return [id, released ? [...genres, `decade:${released.slice(-4, -1)}0`] : genres];
    }),
  );
}

export const attributesOf = (data: DataFolder) => ({
  userAttributes: userAttributes(data),
  itemAttributes: itemAttributes(data),
});

/** The children's films of ml-latest-small. Titles may hold commas, but the genres always come last. */
export function childrensFilms(data: DataFolder): Set<number> {
  const films = data.records('ml-latest-small/movies.csv', ',');
  return new Set(films.filter((film) => film.at(-1)?.includes('Children')).map(([id]) => Number(id)));
}
