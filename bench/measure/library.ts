import type { Model, train } from 'latentrec';
import type { Ratings } from '../data/ratings.js';

export type Options = NonNullable<Parameters<typeof train>[1]>;
export type Trained = Model<number, number>;

/** How a model is saved for a site's visitors. */
export const PUBLISHED = { users: false, precision: 'int8' } as const;

/** Loaded on demand, so that single-threaded rows are measured in a process without workers. */
export async function trainOnTwoThreads() {
  const threaded = await import('latentrec/threads');
  return (data: Ratings, options: Options): Promise<Trained> =>
    threaded.train(data, { ...options, threads: 2 });
}
