import { signal } from '@preact/signals';
import type { Id } from 'latentrec';
import Papa from 'papaparse';

export interface Film {
  id: string;
  title: string;
  year: string;
  genres: string[];
  /** The title in the form that searches are compared with. */
  searchable: string;
}

/** Every film by its id, most rated first. Empty until the data has been read. */
export const films = signal<ReadonlyMap<string, Film>>(new Map());

export const filmsOf = (ids: string[]) => ids.flatMap((id) => films.value.get(id) ?? []);

/** A loaded model may hold items that are not films. */
export const isFilm = (item: Id) => films.value.has(String(item));

const plain = (text: string) =>
  text
    .toLowerCase()
    .normalize('NFD')
    .replace(/[^\p{L}\p{N} ]/gu, '');

/** MovieLens files "The Matrix" as "Matrix, The", and adds a film's other titles in brackets. */
const everydayTitle = (title: string) => title.replace(/ \(.*\)$/, '').replace(/^(.+), (The|An?)$/, '$2 $1');

export function parseFilms(text: string): Film[] {
  type Line = Record<'item' | 'title' | 'year' | 'genres', string>;
  return Papa.parse<Line>(text, { header: true, skipEmptyLines: true }).data.map((line) => ({
    id: line.item,
    title: everydayTitle(line.title),
    year: line.year,
    genres: line.genres.split('|').filter((genre) => genre && genre !== 'IMAX'),
    searchable: plain(`${line.title} ${line.year}`),
  }));
}

/** The films whose title and year hold every word of `query`, whatever the case, accents or punctuation. */
export function searchFilms(query: string): Film[] {
  const words = plain(query).split(' ').filter(Boolean);
  if (words.length === 0) return [];
  return [...films.value.values()].filter((film) => words.every((word) => film.searchable.includes(word)));
}
