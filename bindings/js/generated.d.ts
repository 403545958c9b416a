// Files that scripts/bundle.js puts beside the entry points.

declare module '*/engine.wasm' {
  const compiled: WebAssembly.Module;
  export default compiled;
}

declare module '*/engine/threads.js' {
  const createModule: typeof import('../engine/engine.js').default;
  export default createModule;
}
