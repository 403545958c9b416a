import type { Interactions } from '../data/interactions.js';

export type Field = 'user' | 'item' | 'rating' | 'weight' | 'time';

/** The order of day, month and year in a date such as 01/02/2024. */
export type DateOrder = 'dmy' | 'mdy' | 'ymd';

/** A space stands for any run of spaces. */
export type Separator = '\t' | '::' | ',' | ';' | '|' | ' ';

/** For each field, a name in the header or a position counted from 0. `null` leaves the field out. */
export interface ColumnChoices {
  user?: string | number;
  item?: string | number;
  rating?: string | number | null;
  weight?: string | number | null;
  time?: string | number | null;
}

export interface ReadOptions {
  /** Where the fields are. Those not given are found by their usual names, or by position if there is no header. */
  columns?: ColumnChoices;
  /** How bytes become text: any label that `TextDecoder` knows. `'utf-8'` by default. */
  encoding?: string;
  /** Needed only when the file's own dates do not settle it. */
  dateOrder?: DateOrder;
}

export interface Column {
  /** Counted from 0. */
  position: number;
  /** As the header spells it; `null` without a header. */
  name: string | null;
}

/** How a file was understood. */
export interface Layout {
  /** A list has one interaction per row. A grid has one per filled cell. */
  form: 'list' | 'grid';
  separator: Separator;
  /** Counted from 1; `null` without a header. */
  headerLine: number | null;
  /** The column read as each field. A grid has only `user` or only `item`: whichever runs down its side. */
  columns: Partial<Record<Field, Column>>;
}

export type Ratings = Interactions<string, string> & { readonly layout: Layout };
