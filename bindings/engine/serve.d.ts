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

interface EmbindModule {
  Model: {};
  open(arrays: { name: string; type: string; columns: number; bytes?: ArrayLike<number>; }[], shape: { users: number; items: number; userAttributes: number; }): Model;
  trending(model: Model, arrangement: { count: number; exclude?: ArrayLike<number>; only?: ArrayLike<number>; boosts?: ArrayLike<number>; groups?: ArrayLike<number>; mostPerGroup: number; }): { sizes: Int32Array; indices: Int32Array; scores: Float32Array; ratings: Float64Array; };
  hasRater(model: Model): boolean;
  hasOnlyThumbs(model: Model): boolean;
  similarItems(model: Model, item: number, arrangement: { count: number; exclude?: ArrayLike<number>; only?: ArrayLike<number>; boosts?: ArrayLike<number>; groups?: ArrayLike<number>; mostPerGroup: number; }): { sizes: Int32Array; indices: Int32Array; scores: Float32Array; ratings: Float64Array; };
  recommend(model: Model, who: { users?: ArrayLike<number>; rows?: { user?: ArrayLike<number>; item?: ArrayLike<number>; rating?: ArrayLike<number>; weight?: ArrayLike<number>; time?: ArrayLike<number>; }; attributes?: { user?: ArrayLike<number>; item?: ArrayLike<number>; rating?: ArrayLike<number>; weight?: ArrayLike<number>; time?: ArrayLike<number>; }; }, time: number, options: { count: number; exclude?: ArrayLike<number>; only?: ArrayLike<number>; boosts?: ArrayLike<number>; groups?: ArrayLike<number>; mostPerGroup: number; diversity: number; explore: number; onlySeen: boolean; novelty: number; includeSeen: boolean; withRatings: boolean; }): { sizes: Int32Array; indices: Int32Array; scores: Float32Array; ratings: Float64Array; };
  predict(model: Model, who: { users?: ArrayLike<number>; rows?: { user?: ArrayLike<number>; item?: ArrayLike<number>; rating?: ArrayLike<number>; weight?: ArrayLike<number>; time?: ArrayLike<number>; }; attributes?: { user?: ArrayLike<number>; item?: ArrayLike<number>; rating?: ArrayLike<number>; weight?: ArrayLike<number>; time?: ArrayLike<number>; }; }, time: number, item: number): number;
  explain(model: Model, who: { users?: ArrayLike<number>; rows?: { user?: ArrayLike<number>; item?: ArrayLike<number>; rating?: ArrayLike<number>; weight?: ArrayLike<number>; time?: ArrayLike<number>; }; attributes?: { user?: ArrayLike<number>; item?: ArrayLike<number>; rating?: ArrayLike<number>; weight?: ArrayLike<number>; time?: ArrayLike<number>; }; }, time: number, item: number, novelty: number): { score: number; items: Int32Array; contributions: Float32Array; signals: string[]; shares: Float32Array; };
}

export type MainModule = WasmModule & typeof RuntimeExports & EmbindModule;
export default function MainModuleFactory (options?: unknown): Promise<MainModule>;
