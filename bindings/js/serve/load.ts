import { Engine, type ServingModule } from '../engine/engine.js';
import { invalid, isRecord } from '../errors.js';
import { opening, type Opener } from '../model/open.js';
import { readSource, type ModelSource } from '../model/source.js';
import type { Id } from '../types.js';
import { inSlices } from '../work.js';
import { ServingModel } from './serving-model.js';

export interface LoadForServing {
  /** Opens a model from the bytes that `save` returned. For one that was trained on numeric ids, write `load<number>`. */
  <Item extends Id = string>(source: ModelSource | PromiseLike<ModelSource>): Promise<ServingModel<Item>>;
}

const OPENER: Opener<ServingModule> = {
  readOptions(options) {
    if (isRecord(options)) return options;
    throw invalid('options', options, 'an object');
  },
  migrate() {
    throw new Error(
      "This model was saved in format 1, which 'latentrec/serve' does not read. Convert it once, with load from 'latentrec': (await load(bytes)).save({ users: false }). Made-up or public data may need minUsers: 1.",
    );
  },
};

/** @internal The `load` of latentrec/serve. */
export function loader(start: () => Promise<ServingModule>): LoadForServing {
  return async (source) => {
    const [file, module] = await Promise.all([readSource(source), start()]);
    return new ServingModel(await inSlices(opening(new Engine(module), file, OPENER)));
  };
}
