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
  Model: {};
  open(arrays: { name: string; type: string; columns: number; bytes?: ArrayLike<number>; }[], shape: { users: number; items: number; userAttributes: number; }): Model;
  hasRater(model: Model): boolean;
  recommend(model: Model, who: { users?: ArrayLike<number>; rows?: { user?: ArrayLike<number>; item?: ArrayLike<number>; rating?: ArrayLike<number>; weight?: ArrayLike<number>; time?: ArrayLike<number>; }; attributes?: { user?: ArrayLike<number>; item?: ArrayLike<number>; rating?: ArrayLike<number>; weight?: ArrayLike<number>; time?: ArrayLike<number>; }; }, time: number, options: { count: number; exclude?: ArrayLike<number>; only?: ArrayLike<number>; novelty: number; includeSeen: boolean; withRatings: boolean; }): { sizes: Int32Array; indices: Int32Array; scores: Float32Array; ratings: Float64Array; };
  predict(model: Model, who: { users?: ArrayLike<number>; rows?: { user?: ArrayLike<number>; item?: ArrayLike<number>; rating?: ArrayLike<number>; weight?: ArrayLike<number>; time?: ArrayLike<number>; }; attributes?: { user?: ArrayLike<number>; item?: ArrayLike<number>; rating?: ArrayLike<number>; weight?: ArrayLike<number>; time?: ArrayLike<number>; }; }, time: number, item: number): number;
  explain(model: Model, who: { users?: ArrayLike<number>; rows?: { user?: ArrayLike<number>; item?: ArrayLike<number>; rating?: ArrayLike<number>; weight?: ArrayLike<number>; time?: ArrayLike<number>; }; attributes?: { user?: ArrayLike<number>; item?: ArrayLike<number>; rating?: ArrayLike<number>; weight?: ArrayLike<number>; time?: ArrayLike<number>; }; }, time: number, item: number, novelty: number): { score: number; items: Int32Array; contributions: Float32Array; };
  similarItems(model: Model, item: number, selection: { count: number; exclude?: ArrayLike<number>; only?: ArrayLike<number>; }): { sizes: Int32Array; indices: Int32Array; scores: Float32Array; ratings: Float64Array; };
  RowBuffer: {
    new(): RowBuffer;
  };
  Trainer: {};
  Job: {};
  useThreads(count: number): void;
  appendRows(buffer: RowBuffer, rows: { user?: ArrayLike<number>; item?: ArrayLike<number>; rating?: ArrayLike<number>; weight?: ArrayLike<number>; time?: ArrayLike<number>; }, room: number): void;
  startTraining(buffer: RowBuffer, data: { users: number; items: number; userAttributes: number; algorithm: string; itemAttributes: number; userIndices?: ArrayLike<number>; itemIndices?: ArrayLike<number>; attributesByUser?: { user?: ArrayLike<number>; item?: ArrayLike<number>; rating?: ArrayLike<number>; weight?: ArrayLike<number>; time?: ArrayLike<number>; }; attributesByItem?: { user?: ArrayLike<number>; item?: ArrayLike<number>; rating?: ArrayLike<number>; weight?: ArrayLike<number>; time?: ArrayLike<number>; }; }, options: { name: string; number: number; choice: string; }[], servesEachEpoch: boolean): Trainer;
  progressOf(trainer: Trainer): { fraction: number; epoch: number; loss: number; hasModel: boolean; };
  trainedOptions(trainer: Trainer): { name: string; number: number; choice: string; }[];
  takeModel(trainer: Trainer): Model;
  startRecommending(model: Model | null, batch: { users?: ArrayLike<number>; rows?: { user?: ArrayLike<number>; item?: ArrayLike<number>; rating?: ArrayLike<number>; weight?: ArrayLike<number>; time?: ArrayLike<number>; }; attributes?: { user?: ArrayLike<number>; item?: ArrayLike<number>; rating?: ArrayLike<number>; weight?: ArrayLike<number>; time?: ArrayLike<number>; }; }, time: number, options: { count: number; exclude?: ArrayLike<number>; only?: ArrayLike<number>; novelty: number; includeSeen: boolean; withRatings: boolean; }): Job;
  takeLists(job: Job): { sizes: Int32Array; indices: Int32Array; scores: Float32Array; ratings: Float64Array; };
  startEvaluating(model: Model | null, batch: { users?: ArrayLike<number>; rows?: { user?: ArrayLike<number>; item?: ArrayLike<number>; rating?: ArrayLike<number>; weight?: ArrayLike<number>; time?: ArrayLike<number>; }; attributes?: { user?: ArrayLike<number>; item?: ArrayLike<number>; rating?: ArrayLike<number>; weight?: ArrayLike<number>; time?: ArrayLike<number>; }; }, items: number, listLength: number, relevantFrom: number): Job;
  metricsOf(job: Job): { rmse: number; mae: number; precision: number; recall: number; ndcg: number; map: number; hitRate: number; coverage: number; users: number; skippedUsers: number; ratings: number; };
  startImporting(factors: { algorithm: string; users?: { values?: ArrayLike<number>; biases?: ArrayLike<number>; }; items?: { values?: ArrayLike<number>; biases?: ArrayLike<number>; }; }, options: { name: string; number: number; choice: string; }[]): Job;
  importedOptions(job: Job): { name: string; number: number; choice: string; }[];
  modelOf(job: Job): Model;
  predictMany(model: Model, batch: { users?: ArrayLike<number>; rows?: { user?: ArrayLike<number>; item?: ArrayLike<number>; rating?: ArrayLike<number>; weight?: ArrayLike<number>; time?: ArrayLike<number>; }; attributes?: { user?: ArrayLike<number>; item?: ArrayLike<number>; rating?: ArrayLike<number>; weight?: ArrayLike<number>; time?: ArrayLike<number>; }; }): Float32Array;
  similarUsers(model: Model, who: { users?: ArrayLike<number>; rows?: { user?: ArrayLike<number>; item?: ArrayLike<number>; rating?: ArrayLike<number>; weight?: ArrayLike<number>; time?: ArrayLike<number>; }; attributes?: { user?: ArrayLike<number>; item?: ArrayLike<number>; rating?: ArrayLike<number>; weight?: ArrayLike<number>; time?: ArrayLike<number>; }; }, selection: { count: number; exclude?: ArrayLike<number>; only?: ArrayLike<number>; }): { sizes: Int32Array; indices: Int32Array; scores: Float32Array; ratings: Float64Array; };
  userFactors(model: Model, who: { users?: ArrayLike<number>; rows?: { user?: ArrayLike<number>; item?: ArrayLike<number>; rating?: ArrayLike<number>; weight?: ArrayLike<number>; time?: ArrayLike<number>; }; attributes?: { user?: ArrayLike<number>; item?: ArrayLike<number>; rating?: ArrayLike<number>; weight?: ArrayLike<number>; time?: ArrayLike<number>; }; }): Float32Array;
  itemFactors(model: Model, item: number): Float32Array;
  singularValues(model: Model): Float32Array;
  update(model: Model, batch: { users?: ArrayLike<number>; rows?: { user?: ArrayLike<number>; item?: ArrayLike<number>; rating?: ArrayLike<number>; weight?: ArrayLike<number>; time?: ArrayLike<number>; }; attributes?: { user?: ArrayLike<number>; item?: ArrayLike<number>; rating?: ArrayLike<number>; weight?: ArrayLike<number>; time?: ArrayLike<number>; }; }, users: number, items: number): void;
  forget(model: Model, user: number): void;
  save(model: Model, options: { withUsers: boolean; isQuantized: boolean; }): { name: string; type: string; columns: number; bytes: Uint8Array; }[];
  migrateFormat1(arrays: { name: string; type: string; columns: number; bytes?: ArrayLike<number>; }[], shape: { users: number; items: number; userAttributes: number; }): { name: string; type: string; columns: number; bytes: Uint8Array; }[];
}

export type MainModule = WasmModule & typeof RuntimeExports & EmbindModule;
export default function MainModuleFactory (options?: unknown): Promise<MainModule>;
