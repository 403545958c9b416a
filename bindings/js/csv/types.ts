import type { Interactions } from '../data/interactions.js';

export type Field = 'user' | 'item' | 'rating' | 'weight' | 'time';

/** The order of day, month and year in a date such as 01/02/2024. */
export type DateOrder = 'dmy' | 'mdy' | 'ymd';

/** A space stands for any run of spaces. */
export type Separator = '\t' | '::' | ',' | ';' | '|' | ' ';

/**
 * A list has one interaction per row, and a grid one per filled cell. In the other two a line holds all of
 * one user's items, in `'user-then-items'` after the user's id.
 */
export type Form = 'list' | 'grid' | 'baskets' | 'user-then-items';

/** A name in the header, or a position counted from 0. */
export type ColumnChoice = string | number;

/** `null` leaves a field out. */
export interface ColumnChoices {
  /** Of a list of columns, the first that is not blank counts: `['customer', 'order']`. */
  user?: ColumnChoice | readonly ColumnChoice[];
  item?: ColumnChoice;
  rating?: ColumnChoice | null;
  weight?: ColumnChoice | null;
  time?: ColumnChoice | null;
  /** The kind of event, for the option `events`. */
  event?: ColumnChoice;
}

/** `null` leaves a field out. */
export interface ItemColumnChoices {
  item?: ColumnChoice;
  title?: ColumnChoice | null;
  /** The columns that describe an item in words. By default, its title and its description. */
  text?: ColumnChoice | readonly ColumnChoice[] | null;
  /** The columns of categories, brands or tags. */
  attributes?: ColumnChoice | readonly ColumnChoice[] | null;
}

export interface FileOptions {
  /** How bytes become text: any label that `TextDecoder` knows. `'utf-8'` by default. */
  encoding?: string;
  /** Needed only when the file's first rows do not settle it. */
  separator?: Separator;
  /** Whether the table's first row names its columns. Needed only when that row does not show it. */
  header?: boolean;
  /** Leaves out the rows that would be errors, and counts them in the result's `skipped`. */
  skipInvalid?: boolean;
  /** `fraction` rises from 0 to 1. */
  onProgress?: (progress: { fraction: number }) => void;
  /** The promise rejects with the signal's reason. */
  signal?: AbortSignal;
}

export interface ReadOptions extends FileOptions {
  /** Where the fields are. Those not given are found by their usual names, or by position if there is no header. */
  columns?: ColumnChoices;
  /** Lists and most grids are recognized without it. */
  form?: Form;
  /** Needed only when the file's own dates do not settle it. */
  dateOrder?: DateOrder;
  /** A weight for each kind of event: `{ view: 1, purchase: 5 }`. Other kinds are left out and counted. */
  events?: Readonly<Record<string, number>>;
  /** The values in the rating column that mean "no rating". */
  unrated?: readonly number[];
}

export interface ReadItemsOptions extends FileOptions {
  /** Where the fields are. Those not given are found by their usual names, or by position if there is no header. */
  columns?: ItemColumnChoices;
}

/** One way to read a file that was refused. */
export interface Suggestion {
  /** Try again with `{ ...yourOptions, ...options }`. */
  options: Omit<ReadOptions, 'columns'> & { columns?: ColumnChoices & ItemColumnChoices };
  /** When or why to use it, as the end of a sentence: "if each line is a basket". */
  purpose: string;
}

export interface Column {
  /** Counted from 0. */
  position: number;
  /** As the header spells it; `null` without a header. */
  name: string | null;
}

export interface FileLayout {
  /** `null` for JSON. */
  separator: Separator | null;
  /** Counted from 1; `null` without a header, and for JSON. */
  headerLine: number | null;
  /** The columns that were not read. */
  unread: Column[];
}

/** How a file of interactions was understood. */
export interface Layout extends FileLayout {
  form: Form;
  /** The column read as each field. A grid has only `user` or only `item`: whichever runs down its side. */
  columns: Partial<Record<Field | 'event', Column>>;
  /** The rest of a list given as `columns.user`. */
  fallbackUsers?: Column[];
}

/** How a catalogue was understood. */
export interface ItemsLayout extends FileLayout {
  columns: { item: Column; title?: Column; text: Column[]; attributes: Column[] };
}

export type SkipReason =
  | `blank ${'user' | 'item'}`
  | `invalid ${Field | 'JSON'}`
  | 'stray quote'
  | 'too many cells'
  | 'unlisted event';

/** The rows that were left out. */
export interface Skipped {
  count: number;
  /** In order of first appearance. */
  reasons: {
    reason: SkipReason;
    count: number;
    firstLine: number;
    /** What is wrong on that line. */
    problem: string;
    /** Options that would keep such rows. */
    suggestion?: Suggestion;
  }[];
}

export type Ratings = Interactions<string, string> & { readonly layout: Layout; readonly skipped: Skipped };

/** A catalogue, by item id. `itemText` and `itemAttributes` are the options of `train` with those names. */
export interface Items {
  titles: Map<string, string>;
  itemText: Map<string, string>;
  itemAttributes: Map<string, string[]>;
  layout: ItemsLayout;
  skipped: Skipped;
}
