/** A non-empty string or a finite number. `7` and `'7'` are one id; `'007'` is another. */
export type Id = string | number;

/** An id as it may be given. A BigInt is the string of its digits. */
export type GivenId = Id | bigint;

/** A `Date`, an ISO string (no zone means UTC), or a number: milliseconds from 1e11 up, seconds below. */
export type Time = Date | string | number;

/** One thing that a person did. */
export interface HistoryEntry<Item extends GivenId = Id> {
  item: Item;
  /** An opinion on any scale. Absent means "interacted": a click, a purchase, a view. */
  rating?: number | null;
  /** How much evidence the row is: a play count, a confidence. Positive; 1 by default. */
  weight?: number | null;
  time?: Time | null;
}

export interface Row<User extends GivenId = Id, Item extends GivenId = Id> extends HistoryEntry<Item> {
  user: User;
}

export interface Columns<User extends GivenId = Id, Item extends GivenId = Id> {
  user: ArrayLike<User>;
  item: ArrayLike<Item>;
  rating?: ArrayLike<number | null | undefined>;
  weight?: ArrayLike<number | null | undefined>;
  time?: ArrayLike<Time | null | undefined>;
}

/** Ratings by user, then by item: `{ ann: { Alien: 5 } }`. `null` is an unrated interaction. */
export type NestedRatings = Record<string, Record<string, number | null | undefined>>;

export type Data<User extends GivenId = GivenId, Item extends GivenId = GivenId> =
  Iterable<Row<User, Item>> | Columns<User, Item> | NestedRatings;

/** The type of the ids that come back, without the literal types that inline data would give them. */
export type Widened<Given extends GivenId> = Given extends number ? number : string;

/** What one person did. A bare id is an entry with nothing but an item. */
export type History = Iterable<GivenId | HistoryEntry<GivenId>>;

/** A user's id, a visitor's history, or a visitor with attributes. */
export type Who = GivenId | History | { history?: History; attributes?: readonly string[] };

export interface Filters<Candidate extends Id = Id> {
  /** How many results to return; 10 by default. */
  count?: number;
  /** Ids to leave out. */
  exclude?: Iterable<GivenId>;
  /** The only ids to consider. */
  only?: Iterable<GivenId>;
  /** Keeps the ids for which it returns true. */
  filter?: (id: Candidate) => unknown;
}

/** The options of every list of items. */
export interface ListOptions<Item extends Id = Id> extends Filters<Item> {
  /** By id, a positive number: 2 treats the item as twice as likely to be wanted, and 0.5 as half. */
  boost?:
    | Readonly<Record<string, number | undefined>>
    | ReadonlyMap<GivenId, number>
    | ((item: Item) => number | undefined);
  /** At most `most` items with one value of `by`. An item for which it gives null or undefined is in no group. */
  perGroup?: { by: (item: Item) => unknown; most: number };
}

export interface ScoreOptions {
  /** From 0 (the default) to 1: trades popularity for the long tail. */
  novelty?: number;
  /** When the score is for; by default the latest date in training. A model without time terms ignores it. */
  time?: Time;
}

export interface RecommendOptions<Item extends Id = Id> extends ListOptions<Item>, ScoreOptions {
  /** Also offer the items in the user's history. */
  includeSeen?: boolean;
  /** Offer only those. */
  onlySeen?: boolean;
  /** From 0 (the default) to 1: marks an item down for being like those above it. */
  diversity?: number;
  /** From 0 (the default) to 1: the share of places kept for the best-fitting items with few or no interactions. */
  explore?: number;
}

export interface Recommendation<Item extends Id = Id> {
  item: Item;
  /** What the list is sorted by. Comparable only within one list. */
  score: number;
  /** The predicted rating, from a model that predicts ratings. */
  rating?: number;
}

/** A kind of reason to recommend an item. */
export type Signal =
  | 'popular'
  | 'trending'
  | 'well liked'
  | 'bought before'
  | 'chosen together'
  | 'chosen next'
  | 'similar taste'
  | 'similar description';

export interface Explanation<Item extends Id = Id> {
  score: number;
  /** The part of the score that no item in the history accounts for. */
  base: number;
  /** One entry per item in the history, largest contribution first. */
  because: { item: Item; contribution: number }[];
  /** The whole score cut another way, largest contribution first. Only `auto` has signals; others give none. */
  signals: { signal: Signal; contribution: number }[];
}

export interface SaveOptions {
  /** `true` keeps every user's id, history and vector. `false` leaves them out, for a file to publish. */
  users: boolean;
  /** With `users: false`, what rests on fewer people than this is left out. 5 by default; 1 is for made-up or public data. */
  minUsers?: number;
  /** `'float32'` (the default) is exact; `'int8'` is about a quarter of the size; `'int4'` is smaller still, and suits lists better than ratings. */
  precision?: 'float32' | 'int8' | 'int4';
}

export interface RetrainOptions {
  onProgress?: (progress: Progress) => void;
  signal?: AbortSignal;
}

export interface Progress {
  /** From 0 to 1. */
  fraction: number;
  /** Passes over the data so far; 0 while an algorithm prepares for its first. */
  epoch: number;
  /** The training error: RMSE where ratings are fitted. For `svd` and the rankers, a share of what is left unexplained. */
  loss: number;
  /** With `validation`: held-out RMSE, or 1 − NDCG@10 for a model that only ranks. */
  validationLoss?: number;
}

/** Those of lists are NaN if only ratings could be judged. */
export interface MetricValues {
  /** Absent when the model only ranks or no row has a rating. */
  rmse?: number;
  mae?: number;
  precision: number;
  recall: number;
  ndcg: number;
  map: number;
  /** The mean of 1 / the place of the first relevant item. */
  mrr: number;
  hitRate: number;
  /** The share of the catalogue that is in some list. */
  coverage: number;
}

export type MetricName = keyof MetricValues;

export interface Metrics extends MetricValues {
  /** How far each metric might be off by the luck of the testing rows. */
  standardErrors: MetricValues;
  /** The lists that were judged, and the users that they were for. */
  lists: number;
  users: number;
  /** With the task 'rest', the users in the testing data that the model does not know. */
  skippedUsers: number;
  /** The rated rows that the errors cover. */
  ratings: number;
}

export interface EvaluateOptions extends RecommendOptions {
  /** The length of each list; 10 by default. */
  k?: number;
  /** The lowest rating that counts as liked; by default the training mean. Unrated rows always count. */
  relevantFrom?: number;
  /**
   * What a list should hold: the `'rest'` of a stored user's items (the default), each `'next'` held-out row given
   * all of its user's earlier ones, or one item of a held-out `'basket'` given the others.
   */
  task?: 'rest' | 'next' | 'basket';
}

/** A rule of your own, for `evaluate`. The history is oldest first, and its times are Dates. */
export interface Recommender {
  recommend(
    history: HistoryEntry[],
    options: RecommendOptions & { count: number },
  ): Iterable<GivenId | { item: GivenId }>;
}

export interface SplitOptions {
  /** The share of rows to hold out; 0.2 by default. */
  holdout?: number;
  /** `'random'` rows (the default), the latest rows by `'time'`, that share of each `'user'`'s rows, or each user's `'last'` row. */
  by?: 'random' | 'time' | 'user' | 'last';
  seed?: number;
}

/** One user's or item's factors, as another library trained them. */
export interface FactorRow<Key extends Id = Id> {
  id: Key;
  factors: ArrayLike<number>;
  bias?: number;
}
