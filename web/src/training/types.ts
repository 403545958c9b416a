import type { Algorithm, Metrics, ModelOptions, Progress } from 'latentrec';
import type { Items } from 'latentrec/csv';

/** Options for `train`, as a form gives them. The library checks them and words the errors. */
export type Settings = { algorithm: Algorithm } & Record<string, unknown>;

export interface Request {
  settings: Settings;
  /** What is known of the items. The algorithm is given as much of it as it takes. */
  descriptions?: Partial<Pick<Items, 'itemAttributes' | 'itemText'>>;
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
  /** Only training has one. */
  curve?: Curve;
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
