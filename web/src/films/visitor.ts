import { stored } from '../stored.js';

export interface Rated {
  item: string;
  rating: number;
  /** When it was first rated, so that the list can turn to what was rated last. */
  time?: number;
}

export const STARS = [1, 2, 3, 4, 5];
export const LIKED_FROM = 4;

function isRated(entry: unknown): entry is Rated {
  const { item, rating = 0, time = 0 } = (entry ?? {}) as Partial<Rated>;
  return typeof item === 'string' && item !== '' && STARS.includes(rating) && Number.isFinite(time);
}

/** The visitor's ratings, latest first, in the form that a model takes as a history. */
export const ratings = stored<Rated[]>('ratings', (found) =>
  Array.isArray(found) ? found.filter(isRated) : [],
);

export const isLiked = ({ rating }: Rated) => rating >= LIKED_FROM;

export const ratingOf = (item: string) => ratings.value.find((rated) => rated.item === item)?.rating;

/** With no `rating`, takes the film's rating away. */
export function rate(item: string, rating?: number): void {
  const earlier = ratings.value;
  if (!rating) ratings.value = earlier.filter((rated) => rated.item !== item);
  // A changed rating keeps its place, so that its row does not move from under the pointer.
  else if (ratingOf(item))
    ratings.value = earlier.map((rated) => (rated.item === item ? { ...rated, rating } : rated));
  else ratings.value = [{ item, rating, time: Date.now() }, ...earlier];
}
