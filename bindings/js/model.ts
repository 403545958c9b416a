import type { Algorithm } from './algorithms.js';
import { forget, remove, removeItem } from './change/remove.js';
import { save } from './change/save.js';
import { update } from './change/update.js';
import { readData } from './data/read.js';
import { invalid, isIterable, knownOptions } from './errors.js';
import type { EngineModel } from './model/engine-model.js';
import { translate } from './model/translate.js';
import { recommendingMany } from './serve/many.js';
import { FILTERS, readRecommending, readSelection, RECOMMENDING } from './serve/options.js';
import { batchOf } from './serve/queries.js';
import { ServingModel } from './serve/serving-model.js';
import type { ModelOptions, UpdateOptions } from './train/option-types.js';
import { readSignal } from './train/options.js';
import { retraining } from './train/retrain.js';
import type {
  Data,
  Filters,
  GivenId,
  Id,
  Recommendation,
  RecommendOptions,
  RetrainOptions,
  SaveOptions,
  Who,
} from './types.js';
import { finish, inSlices } from './work.js';

/** A trained model, from `train`, `load` or `fromFactors`. It can also be changed, saved and looked into. */
export class Model<User extends Id = Id, Item extends Id = Id> extends ServingModel<Item> {
  readonly #model: EngineModel;
  #users?: { revision: number; ids: readonly User[] };

  /** @internal */
  constructor(model: EngineModel) {
    super(model);
    this.#model = model;
  }

  /** @internal Throws once the model is disposed. */
  static override live(model: Model): EngineModel {
    ServingModel.live(model);
    return model.#model;
  }

  get algorithm(): Algorithm {
    return this.options.algorithm!;
  }

  /** The options that it was trained with, defaults filled in. Attributes, validation and callbacks are not kept. */
  get options(): Readonly<ModelOptions> {
    return Model.live(this).labels.options as ModelOptions;
  }

  /** False for a model that only ranks, whose `predict` throws. */
  get predictsRatings(): boolean {
    return Model.live(this).predictsRatings;
  }

  /** The `scale` that it was given, or else the lowest and the highest rating in training. Undefined if there were none. */
  get scale(): readonly [min: number, max: number] | undefined {
    const model = Model.live(this);
    // The engine holds 32-bit ratings, which have seven digits.
    const found = Array.from(
      model.call((module, handle) => module.scaleOf(handle)),
      (end) => (Number.isInteger(end) ? end : Number(end.toPrecision(7))),
    );
    return model.labels.options.scale ?? (found.length > 0 ? [found[0], found[1]] : undefined);
  }

  /** Largest first, for `svd` and `auto`; empty for the others. */
  get singularValues(): Float32Array {
    return Model.live(this).call((module, handle) => module.singularValues(handle));
  }

  /** Sorted, followed by those that `update` added. */
  get users(): readonly User[] {
    const { revision, labels } = Model.live(this);
    if (this.#users?.revision !== revision)
      this.#users = { revision, ids: Object.freeze(labels.users.ids.filter((id) => id !== '') as User[]) };
    return this.#users.ids;
  }

  hasUser(id: GivenId): boolean {
    return Model.live(this).labels.users.find(id) >= 0;
  }

  /** One list per user, in the same order, in one fast pass that lets the page respond. */
  async recommendMany(
    users: Iterable<Who>,
    options?: RecommendOptions<Item>,
  ): Promise<Recommendation<Item>[][]> {
    if (!isIterable(users)) throw invalid('The first argument of recommendMany', users, 'a list of users');
    const model = Model.live(this);
    return inSlices(
      recommendingMany(
        model,
        users,
        readRecommending(knownOptions('recommendMany', options, RECOMMENDING), model),
      ),
    );
  }

  /** One predicted rating per row, at the row's `time` if it has one. */
  predictMany(data: Data): Float32Array {
    const model = Model.live(this);
    model.requireRatings();
    const { batch } = finish(translate(model, finish(readData(data))));
    return model.call((module, handle) => module.predictMany(handle, batch));
  }

  /** The stored users most like someone, with scores from −1 to 1. */
  similarUsers(who: Who, options?: Filters<User>): { user: User; score: number }[] {
    const model = Model.live(this);
    const { users } = model.labels;
    const selection = readSelection(knownOptions('similarUsers', options, FILTERS), users);
    const batch = batchOf(model, who);
    const { indices, scores } = model.call((module, handle) => module.similarUsers(handle, batch, selection));
    return Array.from(indices, (index, at) => ({ user: users.ids[index] as User, score: scores[at] }));
  }

  /** A copy of the vector that ranks items for someone. */
  userFactors(who: Who): Float32Array {
    const model = Model.live(this);
    const batch = batchOf(model, who);
    return model.call((module, handle) => module.userFactors(handle, batch));
  }

  /** A copy of the vector by which an item is ranked. */
  itemFactors(item: GivenId): Float32Array {
    const model = Model.live(this);
    const index = model.knownItem(item);
    return model.call((module, handle) => module.itemFactors(handle, index));
  }

  /** Folds in new users, new items, new rows and descriptions, without retraining. If it throws, nothing has changed. */
  update(data: Data, options?: UpdateOptions): void {
    update(Model.live(this), finish(readData(data)), options);
  }

  /** Takes back all of a stored user's rows for an item, for each `{ user, item }`. Pairs that it does not hold are skipped. */
  remove(pairs: Data): void {
    remove(Model.live(this), finish(readData(pairs)));
  }

  /** The item is no longer returned or saved, and leaves every history. Returns whether there was such an item. */
  removeItem(item: GivenId): boolean {
    return removeItem(Model.live(this), item);
  }

  /** A new model, trained with the same options on the rows and descriptions that this one now holds. */
  async retrain(options?: RetrainOptions): Promise<Model<User, Item>> {
    return new Model(await inSlices(retraining(Model.live(this), options), readSignal(options?.signal)));
  }

  /** Removes a user's id, history, attributes and vector, and what `update` learned from them. Returns whether there was such a user. */
  forget(user: GivenId): boolean {
    return forget(Model.live(this), user);
  }

  /** The model as a file, for `load`. */
  save(options: SaveOptions): Uint8Array<ArrayBuffer> {
    return save(Model.live(this), options);
  }
}
