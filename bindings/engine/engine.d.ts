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
  describe(): unknown;
  predictOne(_0: unknown, _1: number, _2: number): number;
  predictRows(_0: unknown): unknown;
  explain(_0: unknown, _1: number, _2: unknown): unknown;
  similarItems(_0: number, _1: unknown): unknown;
  similarUsers(_0: unknown, _1: unknown): unknown;
  userFactors(_0: unknown): unknown;
  itemFactors(_0: number): unknown;
  update(_0: unknown, _1: number, _2: number): void;
  forget(_0: number): void;
  save(_0: boolean, _1: boolean): unknown;
}

export interface Rows extends ClassHandle {
  append(_0: unknown, _1: number): void;
  clear(): void;
  survey(_0: number): unknown;
}

export interface Job extends ClassHandle {
  step(): boolean;
  lists(): unknown;
  metrics(): unknown;
  settings(): unknown;
  model(): Model | null;
}

export interface Trainer extends ClassHandle {
  step(): boolean;
  progress(): unknown;
  settings(): unknown;
  model(): Model | null;
}

interface EmbindModule {
  Model: {};
  Rows: {
    new(): Rows;
  };
  Job: {};
  Trainer: {};
  startTraining(_0: Rows, _1: unknown, _2: unknown, _3: boolean): Trainer;
  startRecommending(_0: Model | null, _1: unknown, _2: unknown): Job;
  startEvaluating(_0: Model | null, _1: unknown, _2: number, _3: number, _4: number): Job;
  startImporting(_0: unknown, _1: unknown): Job;
  open(_0: unknown): Model | null;
  useThreads(_0: number): void;
}

export type MainModule = WasmModule & typeof RuntimeExports & EmbindModule;
export default function MainModuleFactory (options?: unknown): Promise<MainModule>;
