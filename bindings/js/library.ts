import { Engine, type Module } from './engine/engine.js';
import { invalid, isRecord, knownOptions } from './errors.js';
import { evaluator, type Evaluate } from './evaluate.js';
import { crossValidating, tuning, type CrossValidation } from './train/trials.js';
import { importing, type Factors } from './train/from-factors.js';
import { Model } from './model.js';
import { opening, type Opener } from './model/open.js';
import { readSource, type ModelSource } from './model/source.js';
import type { Search, TrainOptions } from './train/option-types.js';
import { readPlan, readSignal, resolvedOptions } from './train/options.js';
import { training } from './train/train.js';
import type {
  Data,
  EvaluateOptions,
  GivenId,
  Id,
  MetricName,
  Metrics,
  SplitOptions,
  Widened,
} from './types.js';
import { inSlices, type Work } from './work.js';

export type CrossValidateOptions = TrainOptions &
  EvaluateOptions & {
    /** 5 by default. */
    folds?: number;
  };

export type TuneOptions = TrainOptions &
  EvaluateOptions & {
    search: Search;
    /** What to optimize; `'ndcg'` by default. */
    metric?: MetricName;
    /** How the rows that judge each trial are held out, as in `split`: by default a random fifth. */
    by?: SplitOptions['by'];
    /** Cross-validates each trial instead. */
    folds?: number;
  };

export interface Tuning<User extends Id = Id, Item extends Id = Id> {
  /** The best combination, with the fixed options: ready to pass to `train`. */
  options: TrainOptions;
  /** Trained with those on all of the data. */
  model: Model<User, Item>;
  trials: { options: Partial<TrainOptions>; score: number; metrics: Metrics }[];
}

// `Host` is the options that an entry point adds.

export interface Train<Host> {
  /** Trains a model. With no options it uses `auto`, which needs no tuning. */
  <User extends GivenId = string, Item extends GivenId = string>(
    data: Data<User, Item>,
    options?: TrainOptions & Host,
  ): Promise<Model<Widened<User>, Widened<Item>>>;
}

export interface Load<Host> {
  /** Opens a model from the bytes that `save` returned. */
  <User extends Id = Id, Item extends Id = Id>(
    source: ModelSource | PromiseLike<ModelSource>,
    options?: Host,
  ): Promise<Model<User, Item>>;
}

export interface FromFactors<Host> {
  /** Serves factors that were trained elsewhere. */
  <User extends Id = Id, Item extends Id = Id>(
    factors: Factors<User, Item> & Host,
  ): Promise<Model<Widened<User>, Widened<Item>>>;
}

export interface CrossValidate<Host> {
  /** Trains and measures once per fold, each time holding a different part of the rows out. */
  (data: Data, options?: CrossValidateOptions & Host): Promise<CrossValidation>;
}

export interface Tune<Host> {
  /** Tries every combination in `search` on held-out rows, and trains the best on all of the data. */
  <User extends GivenId = string, Item extends GivenId = string>(
    data: Data<User, Item>,
    options: TuneOptions & Host,
  ): Promise<Tuning<Widened<User>, Widened<Item>>>;
}

export interface Library<Host = unknown> {
  train: Train<Host>;
  load: Load<Host>;
  fromFactors: FromFactors<Host>;
  evaluate: Evaluate;
  crossValidate: CrossValidate<Host>;
  tune: Tune<Host>;
}

const OPENER: Opener<Module> = {
  readOptions(options) {
    const plan = readPlan(options);
    // An option that was added after the model was saved stays out, as it does in latentrec/serve.
    const saved = plan.options.filter(({ name }) => name.split('.')[0] in Object(options));
    return resolvedOptions(plan, saved);
  },
  migrate: (module, arrays, shape) => module.migrateFormat1(arrays, shape),
};

function refuseThreads(threads: unknown): undefined {
  if (threads !== undefined)
    throw new TypeError(
      'This entry point has no option "threads". Import from \'latentrec/threads\' to use it.',
    );
}

/** @internal The functions that need an engine. `readThreads` checks the option of that name. */
export function library<Host = unknown>(
  start: () => Promise<Module>,
  readThreads: (threads: unknown) => number | undefined = refuseThreads,
): Library<Host> {
  async function run<Result>(
    given: unknown = {},
    work: (engine: Engine, options: Record<string, unknown>) => Work<Result>,
  ): Promise<Result> {
    if (!isRecord(given)) throw invalid('The options argument', given, 'an object');
    const { threads: givenThreads, ...options } = given;
    const [threads, signal] = [readThreads(givenThreads), readSignal(options.signal)];
    const module = await start();
    const engine = new Engine(module, threads ? () => module.useThreads(threads) : undefined);
    return inSlices(work(engine, options), signal);
  }
  return {
    train: async (data, options) =>
      new Model(await run(options, (engine, rest) => training(engine, data, readPlan(rest)))),
    load: async (source, options) => {
      const file = await readSource(source);
      knownOptions('load', options, ['threads']);
      return new Model(await run(options, (engine) => opening(engine, file, OPENER)));
    },
    fromFactors: async (factors) => new Model(await run(factors, importing)),
    evaluate: evaluator(
      async (data) =>
        new Model(await run({}, (engine) => training(engine, data, readPlan({ algorithm: 'popular' })))),
    ),
    crossValidate: (data, options) => run(options, (engine, rest) => crossValidating(engine, data, rest)),
    tune: async (data, options) => {
      const result = await run(options, (engine, rest) => tuning(engine, data, rest));
      return { ...result, model: new Model(result.model) } as never;
    },
  };
}
