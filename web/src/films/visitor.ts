import { stored } from '../stored.js';

export interface Rated {
  item: string;
  rating: number;
}

export const STARS = [1, 2, 3, 4, 5];
export const LIKED_FROM = 4;

function isRated(entry: unknown): entry is Rated {
  const { item, rating = 0 } = (entry ?? {}) as Partial<Rated>;
  return typeof item === 'string' && item !== '' && STARS.includes(rating);
}

/** The visitor's ratings, latest first, in the form that a model takes as a history. */
export const ratings = stored<Rated[]>('ratings', (found) =>
  Array.isArray(found) ? found.filter(isRated) : [],
);

export const isLiked = ({ rating }: Rated) => rating >= LIKED_FROM;

export const ratingOf = (item: string) => ratings.value.find((rated) => rated.item === item)?.rating;

/** With no `rating`, takes the film's rating away. */
export function rate(item: string, rating?: number): void {
  const next = [...ratings.value];
  const place = next.findIndex((rated) => rated.item === item);
  // A changed rating keeps its place, so that its row does not move from under the pointer.
  next.splice(Math.max(place, 0), place < 0 ? 0 : 1, ...(rating ? [{ item, rating }] : []));
  ratings.value = next;
}
