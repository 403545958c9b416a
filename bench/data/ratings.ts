export interface Ratings {
  user: Int32Array;
  item: Int32Array;
  rating?: Float32Array;
  weight?: Float32Array;
  time?: Float64Array;
}

export interface Rating {
  user: number;
  item: number;
  rating?: number;
  weight?: number;
  time?: number;
}

export interface Split {
  training: Ratings;
  testing: Ratings;
  /** The lowest rating that counts as liked. Absent when there are no ratings, and every row counts. */
  relevantFrom?: number;
}

const columnsOf = (ratings: Ratings) => Object.entries(ratings) as [keyof Ratings, Float64Array][];

/** The rows whose position `keep` accepts. */
export function select(ratings: Ratings, keep: (row: number) => boolean): Ratings {
  const kept = columnsOf(ratings).map(([name, column]) => [name, column.filter((_, row) => keep(row))]);
  return Object.fromEntries(kept) as Ratings;
}

/** The rows whose user or item `keep` accepts. */
export const where = (ratings: Ratings, side: 'user' | 'item', keep: (id: number) => boolean) =>
  select(ratings, (row) => keep(ratings[side][row]));

/** A multiplicative hash holds out a fifth of the rows, the same ones in any language. */
export const hashedOut = (row: number) => Math.imul(row, 2654435761) >>> 0 < 0.2 * 2 ** 32;

export const holdOut = (ratings: Ratings, isHeldOut = hashedOut): Split => ({
  training: select(ratings, (row) => !isHeldOut(row)),
  testing: select(ratings, isHeldOut),
});

export function rowsOf(ratings: Ratings): Rating[] {
  const columns = columnsOf(ratings);
  return Array.from(ratings.user, (_, position) => {
    const row = {} as Rating;
    for (const [name, column] of columns) row[name] = column[position];
    return row;
  });
}

export type History = Omit<Rating, 'user'>[];

export function groupBy<Row, Field extends keyof Row>(rows: Row[], field: Field) {
  const groups = new Map<Row[Field], Row[]>();
  for (const row of rows) if (!groups.get(row[field])?.push(row)) groups.set(row[field], [row]);
  return groups;
}

export const itemsOf = <Item>(list: { item: Item }[]) => list.map(({ item }) => item);

/** Each user's rows, in their order in the table. */
export const historiesOf = (ratings: Ratings): Map<number, History> => groupBy(rowsOf(ratings), 'user');

/** A model that has times aims its lists at the future, which a random split does not ask about. */
export const untimed = ({ training, testing, relevantFrom }: Split): Split => {
  const withoutTimes = (ratings: Ratings) =>
    Object.fromEntries(columnsOf(ratings).filter(([name]) => name !== 'time')) as unknown as Ratings;
  return { training: withoutTimes(training), testing: withoutTimes(testing), relevantFrom };
};

export const distinct = (ids: Int32Array) => [...new Set(ids)].sort((a, b) => a - b);

export const everyFifth = (ids: Int32Array) => new Set(distinct(ids).filter((_, rank) => rank % 5 === 0));
