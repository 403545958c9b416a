import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { memo } from '../memo.js';
import { Missing } from '../report.js';
import { holdOut, type Ratings, type Split } from './ratings.js';

export interface Source {
  file: string;
  separator: string;
  header?: boolean;
  /** The columns after the user and the item. */
  fields: ('rating' | 'weight' | 'time')[];
  relevantFrom?: number;
  rescale?: (rating: number) => number;
  isHeldOut?: (row: number) => boolean;
}

const timed: Source['fields'] = ['rating', 'time'];
const ml100k: Source = { file: 'ml-100k/u.data', separator: '\t', fields: timed, relevantFrom: 4 };

const table = {
  'ml-100k': ml100k,
  'ml-latest-small': { ...ml100k, file: 'ml-latest-small/ratings.csv', separator: ',', header: true },
  'ml-1m': { file: 'ml-1m/ratings.tsv.gz', separator: '\t', fields: ['rating'], relevantFrom: 4 },
  movietweetings: { file: 'movietweetings/ratings.dat', separator: '::', fields: timed, relevantFrom: 8 },
  lastfm: { file: 'lastfm/user_artists.dat', separator: '\t', header: true, fields: ['weight'] },
  /** The first of ml-100k's own folds, on which most papers report. */
  u1: { ...ml100k, isHeldOut: (row) => row < 20_000 },
  /** ml-100k on a scale from −10 to 10. */
  signed: { ...ml100k, rescale: (rating) => (rating - 3) * 5, relevantFrom: 5 },
} satisfies Record<string, Source>;

export type SetName = keyof typeof table;
export const sources: Record<SetName, Source> = table;
export const mainSets = ['ml-100k', 'ml-latest-small', 'ml-1m', 'movietweetings', 'lastfm'] as const;

/** The public data sets in a folder. Reading one that is absent throws `Missing`. */
export class DataFolder {
  constructor(private readonly path: string) {}

  text(file: string): string {
    const path = join(this.path, file);
    if (!existsSync(path)) throw new Missing(`the data file ${file}`);
    const bytes = readFileSync(path);
    return String(file.endsWith('.gz') ? gunzipSync(bytes) : bytes);
  }

  /** A file's fields by line. */
  records(file: string, separator: string | RegExp): string[][] {
    const lines = this.text(file)
      .replace(/\r?\n$/, '')
      .split(/\r?\n/);
    return lines.map((line) => line.split(separator));
  }

  readonly whole = memo((name: SetName): Ratings => {
    const { file, separator, header, fields, rescale } = sources[name];
    const records = this.records(file, separator).slice(header ? 1 : 0);
    const column = (index: number) => records.map((record) => Number(record[index]));
    const ratings: Ratings = { user: Int32Array.from(column(0)), item: Int32Array.from(column(1)) };
    fields.forEach((field, index) => {
      if (field === 'time') ratings.time = Float64Array.from(column(index + 2));
      else ratings[field] = Float32Array.from(column(index + 2));
    });
    if (rescale) ratings.rating = ratings.rating?.map(rescale);
    return ratings;
  });

  readonly split = memo((name: SetName): Split => {
    const { isHeldOut, relevantFrom } = sources[name];
    return { ...holdOut(this.whole(name), isHeldOut), relevantFrom };
  });
}
