// Files that scripts/bundle.js puts beside the entry points.
declare module '*/engine.wasm' {
  const compiled: WebAssembly.Module;
  export default compiled;
}
declare module '*.threads.js' {
  export default function createModule(): Promise<import('../engine/engine.js').MainModule>;
}
