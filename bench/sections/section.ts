import type { DataFolder } from '../data/folder.js';
import type { Table } from '../report.js';

export interface Settings {
  data: DataFolder;
  /** Training options to try in place of the defaults. */
  overrides: object;
  /** How many seeds `next` trains with. */
  seeds: number;
  /** The most questions that `next` asks of a task. */
  questions: number;
  /** Whether to add ten million ratings to the wide tables. */
  large: boolean;
}

/** Describes its tables and reads no data: the work is in the cases, which a filter may skip. */
export type Section = (settings: Settings) => Table[];
