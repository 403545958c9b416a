// What scripts/bundle.js supplies. A pattern cannot be relative, so each one starts with "*".

/** An engine's WebAssembly, as the text that `compile` takes. */
declare module '*./engine/engine.wasm' {
  const embedded: string;
  export default embedded;
}
declare module '*./engine/serve.wasm' {
  export { default } from '*./engine/engine.wasm';
}
declare module '*./engine/threads.wasm' {
  export { default } from '*./engine/engine.wasm';
}

/** A file beside the entry points, which Cloudflare's runtime compiles. */
declare module '*./engine.wasm' {
  const compiled: WebAssembly.Module;
  export default compiled;
}
declare module '*./serve.wasm' {
  export { default } from '*./engine.wasm';
}

/** The threaded engine's glue, and the same as the text of a thread's script. */
declare module '*./engine/threads.js' {
  export default function glue(settings: object): Promise<import('../engine/engine.js').MainModule>;
}
declare module '*./engine/threads.script' {
  const script: string;
  export default script;
}
