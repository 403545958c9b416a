import { signal } from '@preact/signals';
import type { Id } from 'latentrec';
import type { Items } from 'latentrec/csv';

export interface Film {
  id: string;
  title: string;
  /** Its original or translated titles, which only searches use. */
  otherTitles: string[];
  year: string;
  genres: string[];
}

/** Every film by its id, most rated first. Empty until the data has been read. */
export const films = signal<ReadonlyMap<string, Film>>(new Map());

/** The films of a list or a history, in its order. */
export const filmsIn = (entries: readonly { item: Id }[]) =>
  entries.flatMap(({ item }) => films.value.get(String(item)) ?? []);

const TRAILING_ARTICLE = /^(.+), (The|An?|L[aeo]s?|L'|El|Il?|Une?|D(?:er|ie|as|a))(?=$|: )/;

/** MovieLens files "The Matrix" as "Matrix, The", and "L'Atalante" as "Atalante, L'". */
const withArticleInFront = (title: string) =>
  title.replace(TRAILING_ARTICLE, (_, rest: string, article: string) =>
    article.endsWith("'") ? article + rest : `${article} ${rest}`,
  );

/** MovieLens puts a film's other titles after its own, each in brackets. */
function titlesIn(text: string): string[] {
  const [brackets = ''] = /( \([^()]*\))+$/.exec(text) ?? [];
  const others = [...brackets.matchAll(/\((?:a\.k\.a\. )?(.*?)\)/g)].map(([, title]) => title);
  return [text.slice(0, text.length - brackets.length), ...others].map(withArticleInFront);
}

/** The year is read as each film's text, which the page does not otherwise need. */
export const FILM_COLUMNS = { text: 'year' };

export function filmsFrom({ titles, itemText, itemAttributes }: Items): Film[] {
  return Array.from(titles, ([id, text]) => {
    const [title, ...otherTitles] = titlesIn(text);
    const genres = (itemAttributes.get(id) ?? []).filter((genre) => genre !== 'IMAX');
    return { id, title, otherTitles, year: itemText.get(id) ?? '', genres };
  });
}
