import type { Id } from 'latentrec';
import type { Ratings } from './ratings.js';

export interface Entry {
  item: Id;
  rating?: number;
  time?: number;
}

export interface Row extends Entry {
  user: Id;
}

/** One list to make, and the items that should be in it. */
export interface Question {
  history: Entry[];
  time?: number;
  wanted: Id[];
}

export interface Task {
  options: { count: number; includeSeen: boolean; only?: Id[] };
  questions: Question[];
  /** Where `evaluate` asks the same questions of a model with its users: the rows and options to give it. */
  heldOut?: { rows: Row[]; task: 'rest' | 'next'; time?: number };
}

/** Training rows, and what to ask of a model trained on them. */
export interface Log {
  rows: Row[];
  tasks: Record<string, Task>;
  descriptions?: { itemAttributes?: Map<Id, string[]>; itemText?: Map<Id, string> };
}

export const DAY = 86_400;

export const historyOf = (rows: Row[]): Entry[] =>
  rows.map(({ item, rating, time }) => ({ item, rating, time }));

export const task = (
  questions: Question[],
  options?: Partial<Task['options']>,
  heldOut?: Task['heldOut'],
): Task => ({
  options: { count: 10, includeSeen: false, ...options },
  questions,
  heldOut,
});

/** Numbers ids from 0 in order of first use. */
function numbering() {
  const numbers = new Map<Id, number>();
  return (id: Id) => numbers.get(id) ?? numbers.set(id, numbers.size).size - 1;
}

/** The rows as typed columns, which is what is timed and what the peers read, and the number of each item. */
export function columnsOf(rows: Row[]) {
  const [userNumber, itemNumber] = [numbering(), numbering()];
  const columns: Ratings = {
    user: Int32Array.from(rows, ({ user }) => userNumber(user)),
    item: Int32Array.from(rows, ({ item }) => itemNumber(item)),
  };
  if (rows[0].rating !== undefined) columns.rating = Float32Array.from(rows, ({ rating }) => rating ?? NaN);
  if (rows[0].time !== undefined) columns.time = Float64Array.from(rows, ({ time }) => time ?? NaN);
  return { columns, itemNumber };
}
