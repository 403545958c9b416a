// TypeScript bindings for emscripten-generated code.  Automatically generated at compile time.
declare namespace RuntimeExports {
    function stackSave(): any;
    function stackRestore(val: any): any;
}
interface WasmModule {
  _vectorProbe(_0: number): number;
}

export interface ClassHandle {
  isAliasOf(other: ClassHandle): boolean;
  delete(): void;
  deleteLater(): this;
  isDeleted(): boolean;
  // @ts-ignore - If targeting lower than ESNext, this symbol might not exist.
  [Symbol.dispose](): void;
  clone(): this;
}
export interface Model extends ClassHandle {
}

export interface RowBuffer extends ClassHandle {
}

export interface Trainer extends ClassHandle {
  step(): boolean;
}

export interface Job extends ClassHandle {
  step(): boolean;
}

interface EmbindModule {
  migrateFormat1(arrays: { name: string; type: string; columns: number; bytes?: ArrayLike<number>; }[], shape: { users: number; items: number; userAttributes: number; }): { name: string; type: string; columns: number; bytes: Uint8Array; }[];
  Model: {};
  update(model: Model, additions: { users: number; items: number; userAttributes: number; batch?: { users?: ArrayLike<number>; rows?: { user?: ArrayLike<number>; item?: ArrayLike<number>; rating?: ArrayLike<number>; weight?: ArrayLike<number>; time?: ArrayLike<number>; }; attributes?: { user?: ArrayLike<number>; item?: ArrayLike<number>; rating?: ArrayLike<number>; weight?: ArrayLike<number>; time?: ArrayLike<number>; }; }; descriptions?: { userAttributes?: { owners?: ArrayLike<number>; sizes?: ArrayLike<number>; values?: ArrayLike<number>; }; itemAttributes?: { owners?: ArrayLike<number>; sizes?: ArrayLike<number>; values?: ArrayLike<number>; }; itemText?: { owners?: ArrayLike<number>; sizes?: ArrayLike<number>; values?: ArrayLike<number>; }; }; }): boolean;
  settle(model: Model): void;
  removePairs(model: Model, pairs: { user?: ArrayLike<number>; item?: ArrayLike<number>; rating?: ArrayLike<number>; weight?: ArrayLike<number>; time?: ArrayLike<number>; }): Int32Array;
  forget(model: Model, user: number): Int32Array;
  removeItem(model: Model, item: number): void;
  compact(copy: Model, users: ArrayLike<number>, items: ArrayLike<number>): { users: Int32Array; items: Int32Array; userAttributes: Int32Array; };
  publish(copy: Model, items: ArrayLike<number>, minUsers: number): { users: Int32Array; items: Int32Array; userAttributes: Int32Array; };
  save(model: Model, options: { withUsers: boolean; bits: number; }): { name: string; type: string; columns: number; bytes: Uint8Array; }[];
  scaleOf(model: Model): Float32Array;
  hasImportedFactors(model: Model): boolean;
  rowsOf(model: Model): { user: Int32Array; item: Int32Array; rating: Float32Array; weight: Float32Array; time: Float64Array; };
  descriptionsOf(model: Model): { userAttributes: { owners: Int32Array; sizes: Int32Array; values: Int32Array; }; itemAttributes: { owners: Int32Array; sizes: Int32Array; values: Int32Array; }; itemText: { owners: Int32Array; sizes: Int32Array; values: Int32Array; }; };
  copy(model: Model): Model;
  open(arrays: { name: string; type: string; columns: number; bytes?: ArrayLike<number>; }[], shape: { users: number; items: number; userAttributes: number; }): Model;
  hasRater(model: Model): boolean;
  hasOnlyThumbs(model: Model): boolean;
  recommend(model: Model, who: { users?: ArrayLike<number>; rows?: { user?: ArrayLike<number>; item?: ArrayLike<number>; rating?: ArrayLike<number>; weight?: ArrayLike<number>; time?: ArrayLike<number>; }; attributes?: { user?: ArrayLike<number>; item?: ArrayLike<number>; rating?: ArrayLike<number>; weight?: ArrayLike<number>; time?: ArrayLike<number>; }; }, time: number, options: { count: number; exclude?: ArrayLike<number>; only?: ArrayLike<number>; boosts?: ArrayLike<number>; groups?: ArrayLike<number>; mostPerGroup: number; diversity: number; explore: number; onlySeen: boolean; novelty: number; includeSeen: boolean; withRatings: boolean; }): { sizes: Int32Array; indices: Int32Array; scores: Float32Array; ratings: Float64Array; };
  predict(model: Model, who: { users?: ArrayLike<number>; rows?: { user?: ArrayLike<number>; item?: ArrayLike<number>; rating?: ArrayLike<number>; weight?: ArrayLike<number>; time?: ArrayLike<number>; }; attributes?: { user?: ArrayLike<number>; item?: ArrayLike<number>; rating?: ArrayLike<number>; weight?: ArrayLike<number>; time?: ArrayLike<number>; }; }, time: number, item: number): number;
  explain(model: Model, who: { users?: ArrayLike<number>; rows?: { user?: ArrayLike<number>; item?: ArrayLike<number>; rating?: ArrayLike<number>; weight?: ArrayLike<number>; time?: ArrayLike<number>; }; attributes?: { user?: ArrayLike<number>; item?: ArrayLike<number>; rating?: ArrayLike<number>; weight?: ArrayLike<number>; time?: ArrayLike<number>; }; }, time: number, item: number, novelty: number): { score: number; items: Int32Array; contributions: Float32Array; signals: string[]; shares: Float32Array; };
  similarItems(model: Model, item: number, arrangement: { count: number; exclude?: ArrayLike<number>; only?: ArrayLike<number>; boosts?: ArrayLike<number>; groups?: ArrayLike<number>; mostPerGroup: number; }): { sizes: Int32Array; indices: Int32Array; scores: Float32Array; ratings: Float64Array; };
  trending(model: Model, arrangement: { count: number; exclude?: ArrayLike<number>; only?: ArrayLike<number>; boosts?: ArrayLike<number>; groups?: ArrayLike<number>; mostPerGroup: number; }): { sizes: Int32Array; indices: Int32Array; scores: Float32Array; ratings: Float64Array; };
  RowBuffer: {
    new(): RowBuffer;
  };
  Trainer: {};
  Job: {};
  useThreads(count: number): void;
  appendRows(buffer: RowBuffer, rows: { user?: ArrayLike<number>; item?: ArrayLike<number>; rating?: ArrayLike<number>; weight?: ArrayLike<number>; time?: ArrayLike<number>; }, room: number): void;
  startTraining(buffer: RowBuffer, data: { users: number; items: number; userAttributes: number; algorithm: string; itemAttributes: number; itemAttributeKeys?: ArrayLike<number>; userIndices?: ArrayLike<number>; itemIndices?: ArrayLike<number>; attributesByUser?: { user?: ArrayLike<number>; item?: ArrayLike<number>; rating?: ArrayLike<number>; weight?: ArrayLike<number>; time?: ArrayLike<number>; }; attributesByItem?: { user?: ArrayLike<number>; item?: ArrayLike<number>; rating?: ArrayLike<number>; weight?: ArrayLike<number>; time?: ArrayLike<number>; }; wordsByItem?: { user?: ArrayLike<number>; item?: ArrayLike<number>; rating?: ArrayLike<number>; weight?: ArrayLike<number>; time?: ArrayLike<number>; }; }, options: { name: string; number: number; choice: string; }[], servesEachEpoch: boolean): Trainer;
  progressOf(trainer: Trainer): { fraction: number; epoch: number; loss: number; hasModel: boolean; };
  trainedOptions(trainer: Trainer): { name: string; number: number; choice: string; }[];
  usedOnlyDefaults(trainer: Trainer): boolean;
  takeModel(trainer: Trainer): Model;
  startRecommending(model: Model | null, batch: { users?: ArrayLike<number>; rows?: { user?: ArrayLike<number>; item?: ArrayLike<number>; rating?: ArrayLike<number>; weight?: ArrayLike<number>; time?: ArrayLike<number>; }; attributes?: { user?: ArrayLike<number>; item?: ArrayLike<number>; rating?: ArrayLike<number>; weight?: ArrayLike<number>; time?: ArrayLike<number>; }; }, time: number, options: { count: number; exclude?: ArrayLike<number>; only?: ArrayLike<number>; boosts?: ArrayLike<number>; groups?: ArrayLike<number>; mostPerGroup: number; diversity: number; explore: number; onlySeen: boolean; novelty: number; includeSeen: boolean; withRatings: boolean; }): Job;
  takeLists(job: Job): { sizes: Int32Array; indices: Int32Array; scores: Float32Array; ratings: Float64Array; };
  startEvaluating(model: Model | null, testing: { users?: ArrayLike<number>; rows?: { user?: ArrayLike<number>; item?: ArrayLike<number>; rating?: ArrayLike<number>; weight?: ArrayLike<number>; time?: ArrayLike<number>; }; attributes?: { user?: ArrayLike<number>; item?: ArrayLike<number>; rating?: ArrayLike<number>; weight?: ArrayLike<number>; time?: ArrayLike<number>; }; }, questions: { task: string; items: number; relevantFrom: number; includeSeen: boolean; time: number; }, options: { count: number; exclude?: ArrayLike<number>; only?: ArrayLike<number>; boosts?: ArrayLike<number>; groups?: ArrayLike<number>; mostPerGroup: number; diversity: number; explore: number; onlySeen: boolean; novelty: number; includeSeen: boolean; withRatings: boolean; }, k: number): Job;
  startQuestions(model: Model | null, testing: { users?: ArrayLike<number>; rows?: { user?: ArrayLike<number>; item?: ArrayLike<number>; rating?: ArrayLike<number>; weight?: ArrayLike<number>; time?: ArrayLike<number>; }; attributes?: { user?: ArrayLike<number>; item?: ArrayLike<number>; rating?: ArrayLike<number>; weight?: ArrayLike<number>; time?: ArrayLike<number>; }; }, options: { task: string; items: number; relevantFrom: number; includeSeen: boolean; time: number; }): Job;
  questionCount(job: Job): number;
  questionTime(job: Job, question: number): number;
  questionHistory(job: Job, question: number): { item: Int32Array; rating: Float32Array; weight: Float32Array; time: Float64Array; };
  judgeAnswers(job: Job, answers: { sizes?: ArrayLike<number>; indices?: ArrayLike<number>; scores?: ArrayLike<number>; ratings?: ArrayLike<number>; }, k: number): { rmse: { mean: number; standardError: number; }; mae: { mean: number; standardError: number; }; precision: { mean: number; standardError: number; }; recall: { mean: number; standardError: number; }; ndcg: { mean: number; standardError: number; }; map: { mean: number; standardError: number; }; mrr: { mean: number; standardError: number; }; hitRate: { mean: number; standardError: number; }; coverage: { mean: number; standardError: number; }; users: number; lists: number; skippedUsers: number; ratings: number; };
  metricsOf(job: Job): { rmse: { mean: number; standardError: number; }; mae: { mean: number; standardError: number; }; precision: { mean: number; standardError: number; }; recall: { mean: number; standardError: number; }; ndcg: { mean: number; standardError: number; }; map: { mean: number; standardError: number; }; mrr: { mean: number; standardError: number; }; hitRate: { mean: number; standardError: number; }; coverage: { mean: number; standardError: number; }; users: number; lists: number; skippedUsers: number; ratings: number; };
  startImporting(factors: { algorithm: string; users?: { values?: ArrayLike<number>; biases?: ArrayLike<number>; }; items?: { values?: ArrayLike<number>; biases?: ArrayLike<number>; }; }, options: { name: string; number: number; choice: string; }[]): Job;
  importedOptions(job: Job): { name: string; number: number; choice: string; }[];
  modelOf(job: Job): Model;
  predictMany(model: Model, batch: { users?: ArrayLike<number>; rows?: { user?: ArrayLike<number>; item?: ArrayLike<number>; rating?: ArrayLike<number>; weight?: ArrayLike<number>; time?: ArrayLike<number>; }; attributes?: { user?: ArrayLike<number>; item?: ArrayLike<number>; rating?: ArrayLike<number>; weight?: ArrayLike<number>; time?: ArrayLike<number>; }; }): Float32Array;
  similarUsers(model: Model, who: { users?: ArrayLike<number>; rows?: { user?: ArrayLike<number>; item?: ArrayLike<number>; rating?: ArrayLike<number>; weight?: ArrayLike<number>; time?: ArrayLike<number>; }; attributes?: { user?: ArrayLike<number>; item?: ArrayLike<number>; rating?: ArrayLike<number>; weight?: ArrayLike<number>; time?: ArrayLike<number>; }; }, selection: { count: number; exclude?: ArrayLike<number>; only?: ArrayLike<number>; }): { sizes: Int32Array; indices: Int32Array; scores: Float32Array; ratings: Float64Array; };
  userFactors(model: Model, who: { users?: ArrayLike<number>; rows?: { user?: ArrayLike<number>; item?: ArrayLike<number>; rating?: ArrayLike<number>; weight?: ArrayLike<number>; time?: ArrayLike<number>; }; attributes?: { user?: ArrayLike<number>; item?: ArrayLike<number>; rating?: ArrayLike<number>; weight?: ArrayLike<number>; time?: ArrayLike<number>; }; }): Float32Array;
  itemFactors(model: Model, item: number): Float32Array;
  singularValues(model: Model): Float32Array;
}

export type MainModule = WasmModule & typeof RuntimeExports & EmbindModule;
export default function MainModuleFactory (options?: unknown): Promise<MainModule>;
