import type { Algorithm, Metrics, ModelOptions, Progress } from 'latentrec';
import type { Layout } from 'latentrec/csv';

/** Options for `train`, as a form gives them. The library checks them and words the errors. */
export type Settings = { algorithm: Algorithm } & Record<string, unknown>;

export interface Request {
  settings: Settings;
  /** Train on part of the data and measure on the rest. */
  measure?: boolean;
  /** Keep the users in the saved model. */
  users?: boolean;
}

export interface Curve {
  points: Progress[];
  /** The epoch with the lowest validation loss, which is the one that training keeps. */
  best?: Progress;
}

export interface Report {
  fraction: number;
  curve: Curve;
}

export interface Trained {
  /** The saved model. */
  file: Blob;
  /** The options with every default filled in. */
  options: ModelOptions;
  /** The time that `train` took, without reading or measuring. */
  milliseconds: number;
  curve: Curve;
  metrics?: Metrics;
}

export interface Summary {
  layout: Layout;
  rows: number;
  users: number;
  /** How many rows each item has. */
  items: Map<string, number>;
  firstRows: { user: string; item: string; rating?: number | null; weight?: number | null; time?: Date }[];
}
