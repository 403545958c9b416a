import type { Ratings } from 'latentrec/csv';

const PREVIEW_ROWS = 4;

/** What the page needs to know of a table of ratings that stays in the Worker. */
export interface Summary extends Pick<Ratings, 'layout' | 'skipped'> {
  rows: number;
  users: number;
  /** How many rows each item has. */
  items: Map<string, number>;
  firstRows: { user: string; item: string; rating?: number | null; weight?: number | null; time?: Date }[];
}

export function summarize(ratings: Ratings): Summary {
  const users = new Set<string>();
  const items = new Map<string, number>();
  const firstRows: Summary['firstRows'] = [];
  for (const row of ratings) {
    users.add(row.user);
    items.set(row.item, (items.get(row.item) ?? 0) + 1);
    if (firstRows.length < PREVIEW_ROWS) firstRows.push(row);
  }
  const { layout, skipped, length: rows } = ratings;
  return { layout, skipped, rows, users: users.size, items, firstRows };
}
