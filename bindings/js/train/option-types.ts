import type { Algorithm, algorithms } from '../algorithms.js';
import type { Data, Progress } from '../types.js';

/** Each replaces the descriptions of the ids that it names. The model's algorithm must have an option of that name. */
export interface UpdateOptions {
  userAttributes?: Attributes;
  itemAttributes?: Attributes;
  itemText?: Texts;
}

/** Facts about users or items, by id: `{ ann: ['f', 'age:25-34'] }`. */
export type Attributes =
  Readonly<Record<string, readonly string[]>> | ReadonlyMap<string | number, readonly string[]>;

/** Titles or descriptions, by item id: `{ mug: 'Red enamel mug' }`. */
export type Texts = Readonly<Record<string, string>> | ReadonlyMap<string | number, string>;

type ValueOf<Spec> = Spec extends { choices: readonly (infer Choice)[] }
  ? Choice
  : Spec extends { parts: readonly (infer Part extends string)[] }
    ? number | { [Name in Part]?: number }
    : Spec extends { kind: 'attributes' }
      ? Spec extends { isText: true }
        ? Texts
        : Attributes
      : number;

type SpecsOf<Name extends Algorithm> = (typeof algorithms)[Name]['options'];
type AnyOption = { [Name in Algorithm]: keyof SpecsOf<Name> }[Algorithm];

/** The options in the table of algorithms for `Name`. Those of the other algorithms are type errors. */
export type OptionsOf<Name extends Algorithm> = {
  -readonly [Option in AnyOption]?: Option extends keyof SpecsOf<Name>
    ? ValueOf<SpecsOf<Name>[Option]>
    : undefined;
};

/** An algorithm with its own options; `auto` if none is named. */
export type AlgorithmOptions<Names extends Algorithm = Algorithm> = {
  [Name in Names]: (Name extends 'auto' ? { algorithm?: Name } : { algorithm: Name }) & OptionsOf<Name>;
}[Names];

/** What decides the model, and so what `model.options` holds. */
export type ModelOptions = AlgorithmOptions & {
  /** Fixed by default: the same data and options give the same bytes on every host. */
  seed?: number;
  /** `[min, max]`; by default the range seen. Predictions stay inside it. */
  scale?: readonly [min: number, max: number];
};

export type TrainOptions = ModelOptions & {
  /** Held-out data, or a fraction of the rows: reported with progress, stops early and keeps the best epoch. */
  validation?: Data | number;
  onProgress?: (progress: Progress) => void;
  /** The promise rejects with the signal's reason. */
  signal?: AbortSignal;
};

/** Values to try for each option: `{ factors: [16, 64] }`. */
export type Search = { algorithm?: readonly Algorithm[]; seed?: readonly number[] } & {
  [Option in AnyOption]?: readonly NonNullable<{ [Name in Algorithm]: OptionsOf<Name>[Option] }[Algorithm]>[];
};
