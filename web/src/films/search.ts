import { computed } from '@preact/signals';
import MiniSearch from 'minisearch';
import { films, type Film } from './catalog.js';

const ROMAN = ['i', 'ii', 'iii', 'iv', 'v', 'vi', 'vii', 'viii', 'ix', 'x'];
const SPELLED = ['one', 'two', 'three', 'four', 'five', 'six', 'seven', 'eight', 'nine', 'ten'];

/** From each way to write a number to all of them, digits first. */
const numerals = new Map(
  ROMAN.flatMap((roman, index) => {
    const spellings = [String(index + 1), roman, SPELLED[index]];
    return spellings.map((spelling) => [spelling, spellings] as const);
  }),
);

const spellingsOf = (word: string) => numerals.get(word) ?? [word];

/** The words of `text` without case, accents or punctuation. */
const wordsOf = (text: string): string[] =>
  text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\p{M}'’]/gu, '')
    .replaceAll('&', ' and ')
    .match(/[\p{L}\p{N}]+/gu) ?? [];

/** One word that is the same for every way to type a title: "Spiderman II" and "Spider-Man 2". */
const keyOf = (title: string) =>
  wordsOf(title)
    .map((word) => spellingsOf(word)[0])
    .join('');

const titlesOf = (film: Film) => [film.title, ...film.otherTitles];

/** Each film's id in the index is its place in order of popularity. It is built by the first search. */
const index = computed(() => {
  const ranked = [...films.value.values()];
  const engine = new MiniSearch<{ id: number; words: string; keys: string }>({
    fields: ['words', 'keys'],
    tokenize: wordsOf,
    processTerm: spellingsOf,
    searchOptions: { combineWith: 'AND', prefix: true, processTerm: (word) => word },
  });
  engine.addAll(
    ranked.map((film, id) => ({
      id,
      words: [...titlesOf(film), film.year].join(' '),
      keys: titlesOf(film).map(keyOf).join(' '),
    })),
  );
  return { ranked, engine };
});

/** The films that match `query`: exact titles first, then the most rated. With none, it allows for typing slips. */
export function searchFilms(query: string): Film[] {
  const key = keyOf(query);
  if (!key) return [];
  const { ranked, engine } = index.value;
  const found = engine.search({
    combineWith: 'OR',
    queries: [{ combineWith: 'AND', queries: wordsOf(query) }, key],
  });
  const matches = (found.length > 0 ? found : engine.search(query, { fuzzy: 0.25 }))
    .map(({ id }) => id as number)
    .sort((a, b) => a - b)
    .map((place) => ranked[place]);
  const exact = matches.filter((film) => titlesOf(film).some((title) => keyOf(title) === key));
  return [...new Set([...exact, ...matches])];
}
